-- Chomp, with the rows' lengths for a state. The poisoned square is never taken.

---@param side integer
function start(side)
  local rows = {}
  for row = 1, side do rows[row] = side end
  return rows
end

function moves(rows)
  local legal = {}
  for row = 1, #rows do
    for keep = row == 1 and 1 or 0, rows[row] - 1 do legal[#legal + 1] = row * 16 + keep end
  end
  return legal
end

function play(rows, bite)
  local keep = bite & 15
  for row = bite >> 4, #rows do
    if rows[row] > keep then rows[row] = keep end
  end
  return rows
end

function score(_) return -1 end
