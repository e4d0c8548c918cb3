-- No search comes back from "abyss". "left" and "right" are mirror images, which win from "won" and
-- lose from "open". A formula says that "formula" loses.
local next_of = {
  won = { left = "left 2", right = "right 2" },
  open = { left = "left 3", right = "right 3" },
}
function start(s) return s end
function moves(s)
  if next_of[s] then return { "left", "abyss", "right", "formula" } end
  return (s == "left 0" or s == "right 0") and {} or { "on" }
end
function play(s, m)
  if next_of[s] then return next_of[s][m] or m == "abyss" and 0 or "left 1 by formula" end
  if type(s) == "number" then return s + 1 end
  local side, steps = s:match("(%a+) (%d)")
  return side .. " " .. tonumber(steps) - 1
end
function score() return -1 end
function game.canonical(s) return type(s) == "string" and (s:gsub("right", "left")) or s end
function game.bounds(s)
  if s == "left 1 by formula" then return 1, 1 end
  return -1, 1
end
