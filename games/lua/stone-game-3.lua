-- LeetCode 1406, Stone Game III. Take one, two or three stones from the front of a row and score
-- their values. The value is the first player's lead.
--   grundy solve stone-game-3.lua VALUES...

game.rewards = true
game.acyclic = true

---@type integer[]
local values

-- The state is how many stones are gone.
function start(...)
  values = { ... }
  return 0
end

function moves(gone)
  local legal = {}
  for take = 1, math.min(3, #values - gone) do legal[take] = take end
  return legal
end

function play(gone, take)
  local points = 0
  for i = gone + 1, gone + take do points = points + values[i] end
  return gone + take, points
end

function score(_) return 0 end
