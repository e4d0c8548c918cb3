-- LeetCode 1510, Stone Game IV.
--   grundy solve stone-game-4.lua 17
--   grundy solve stone-game-4.lua 'n = 17'

game.title = "Stone Game IV"
game.rules = "Remove a square number of stones: 1, 4, 9 and so on. Whoever cannot move loses."
game.players = { "Alice", "Bob" }
game.acyclic = true

function start(...)
  local numbers = game.list(...)
  assert(#numbers == 1 and math.type(numbers[1]) and numbers[1] >= 0, "expected the number of stones, such as 17")
  return numbers[1]
end

-- There is no `play`, so each move is the next state: the stones that it leaves.
---@param stones integer
function moves(stones)
  local left = {}
  for root = 1, math.floor(math.sqrt(stones)) do left[root] = stones - root * root end
  return left
end

function score(_) return -1 end

---@param stones integer
function game.picture(stones) return { heaps = { stones } } end

function game.cells(stones, left)
  local cells = {}
  for stone = left + 1, stones do cells[#cells + 1] = stone end
  return cells
end

function game.label(stones, left) return "remove " .. stones - left end
