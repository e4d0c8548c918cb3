-- Toppling Dominoes. A row of dominoes: X for Left's, O for Right's, # for either's. A player topples
-- one to the left or to the right, and it goes with all on that side. Whoever cannot move loses.
-- Setup: the row, as in XOOX#.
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
