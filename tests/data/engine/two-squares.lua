-- On "a" the mover may step to "b" (whose only move is back), stop and win, or walk a corridor of n squares.
local length
function start(n, at) length = n return at or "a" end
function moves(s)
  if s == "a" then return { "step", "stop", "walk" } elseif s == "b" then return { "step" } end
  return s > 0 and { "on" } or {}
end
function play(s, m)
  if m == "step" then return s == "a" and "b" or "a" end
  return m == "stop" and 0 or m == "walk" and length or s - 1
end
function score() return -1 end
function game.bounds(s) if s == "a" then return 1, 1 elseif s == "b" then return -1, -1 end end
