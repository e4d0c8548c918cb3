-- Chomp, with a bit for each square and eight to a row. The poisoned square is never taken.

---@type integer[] what is left after each bite
local spared = {}

---@param side integer
function start(side)
  for bite = 0, 63 do
    local eaten = 0
    for row = bite // 8, 7 do eaten = eaten | (255 << bite % 8 & 255) << 8 * row end
    spared[bite] = ~eaten
  end
  local board = 0
  for row = 0, side - 1 do board = board | (1 << side) - 1 << 8 * row end
  return board
end

function moves(board)
  local legal = {}
  for bite = 1, 63 do
    if board >> bite & 1 == 1 then legal[#legal + 1] = bite end
  end
  return legal
end

function play(board, bite) return board & spared[bite] end

function score(_) return -1 end
