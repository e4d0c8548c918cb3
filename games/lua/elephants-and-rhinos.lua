-- Elephants and Rhinos. Left's elephants, X, step right, and Right's rhinos, O, step left, each to an
-- empty cell. None jumps. Whoever cannot move loses.
-- Setup: the row, as in X..X.O.O.
game.acyclic = true

---@param row string
function start(row)
  assert(type(row) == "string" and row:find "^[XO.]*$", "expected a row of X, O and ., such as X..O")
  return row
end

---@param row string
---@param side "left"|"right"
function game.options(row, side)
  local options = {}
  for place in row:gmatch(side == "left" and "()X%." or "()%.O") do
    options[#options + 1] = row:sub(1, place - 1) .. row:sub(place, place + 1):reverse() .. row:sub(place + 2)
  end
  return options
end

-- A rhino and an elephant with their backs to each other never meet.
---@param row string
function game.parts(row)
  local parts = {}
  for part in row:gsub("O(%.*)X", "O X"):gmatch "%S+" do parts[#parts + 1] = part end
  return parts
end
