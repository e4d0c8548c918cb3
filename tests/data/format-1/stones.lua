-- Take 1, 3 or 4 stones. The database beside this file holds its hash, so it may never change.
function start(n) return n end
function moves(n)
  local left = {}
  for _, k in ipairs { 1, 3, 4 } do
    if k <= n then left[#left + 1] = n - k end
  end
  return left
end
function score() return -1 end
