-- The mover can win at once, or walk a corridor of n squares whose last one pays for staying.
game.rewards = true
local length
function start(n) length = n return "a" end
function moves(s) return s == "a" and { "stop", "walk" } or s == "over" and {} or { "on" } end
function play(s, m)
  if m == "on" then return math.max(s - 1, 0), s == 0 and 1 or 0 end
  return m == "stop" and "over" or length
end
function score() return -1 end
