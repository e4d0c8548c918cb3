-- Take one, three or four stones, with a formula for the value. It does not say that play ends.
function start(n) return n end
function moves(n)
  local left = {}
  for _, take in ipairs { 1, 3, 4 } do
    if take <= n then left[#left + 1] = n - take end
  end
  return left
end
function score() return -1 end
function game.bounds(n)
  local value = (n % 7 == 0 or n % 7 == 2) and -1 or 1
  return value, value
end
