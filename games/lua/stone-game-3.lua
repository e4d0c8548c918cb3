-- LeetCode 1406, Stone Game III. The value is Alice's lead.
--   grundy solve stone-game-3.lua 1 2 3 7
--   grundy solve stone-game-3.lua 'stoneValue = [1,2,3,7]'

game.title = "Stone Game III"
game.rules = "Take one, two or three stones from the left of the row, and score their values. The higher total wins."
game.players = { "Alice", "Bob" }
game.rewards = true
game.acyclic = true

---@type integer[]
local values

-- The state is how many stones are gone.
function start(...)
  values = game.list(...)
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

function game.picture(gone) return { cards = table.move(values, gone + 1, #values, 1, {}) } end

-- One clicks the last stone to be taken.
function game.cells(_, take) return { table.unpack({ 3, 2, 1 }, 4 - take) } end

function game.label(_, take) return "take " .. take end
