-- Toppling Dominoes, a partizan game. The setup is the row: X for Left's, O for Right's, # for either's.
--   grundy value toppling-dominoes.lua XOOX#

game.title = "Toppling Dominoes"
game.rules = "Topple one of your dominoes (X for Left, O for Right), or a dark one, to the left or to the right. "
  .. "All on that side go with it."
game.players = { "Left", "Right" }
game.acyclic = true

---@param row string
function start(row)
  assert(type(row) == "string" and row:find "^[XO#]*$", "expected a row of X, O and #, such as XOOX")
  return row
end

---@param row string
---@param side "left"|"right"
function game.options(row, side)
  local options = {}
  for place in row:gmatch(side == "left" and "()[X#]" or "()[O#]") do
    options[#options + 1] = row:sub(1, place - 1)
    options[#options + 1] = row:sub(place + 1)
  end
  return options
end

---@param row string
function game.canonical(row)
  return row < row:reverse() and row or row:reverse()
end

---@param row string
function game.picture(row) return { grid = { row } } end

-- A move is the row that it leaves. It touches the dominoes that fall, from the one that is pushed.
---@param row string
---@param left string
function game.cells(row, left)
  local cells = {}
  local falls_right = row:sub(1, #left) == left
  for n = 1, #row - #left do cells[n] = falls_right and #left + n or #row - #left + 1 - n end
  return cells
end

---@param row string
---@param left string
function game.label(row, left)
  if row:sub(1, #left) == left then return ("topple %d to the right"):format(#left + 1) end
  return ("topple %d to the left"):format(#row - #left)
end
