-- Left takes one stone, and Right two.
function start(stones) return stones end

function game.options(stones, side)
  local take = ({ left = 1, right = 2 })[side]
  return stones >= take and { stones - take } or {}
end
