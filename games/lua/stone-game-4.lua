-- LeetCode 1510, Stone Game IV. Remove a square number of stones; who cannot move loses.
--   grundy solve stone-game-4.lua STONES

game.acyclic = true

---@param stones integer
function start(stones) return stones end

-- There is no `play`, so each move is the next state: the stones that it leaves.
---@param stones integer
function moves(stones)
  local left = {}
  for root = 1, math.floor(math.sqrt(stones)) do left[root] = stones - root * root end
  return left
end

function score(_) return -1 end
