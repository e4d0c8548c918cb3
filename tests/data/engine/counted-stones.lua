-- Take one, three or four stones. It prints a line for every hundred calls of `moves`.
local calls = 0
function start(n) return n end
function moves(n)
  calls = calls + 1
  if calls % 100 == 1 then print("moves") end
  local left = {}
  for _, take in ipairs { 1, 3, 4 } do
    if take <= n then left[#left + 1] = n - take end
  end
  return left
end
function score() return -1 end
