-- Elephants and Rhinos, a partizan game. The setup is the row.
--   grundy value elephants-and-rhinos.lua X..X.O.O.

game.title = "Elephants and Rhinos"
game.rules = "Elephants (X) step right and rhinos (O) step left, each to an empty cell. None jumps."
game.players = { "the elephant herd", "the rhino herd" }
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

---@param row string
function game.picture(row) return { grid = { row } } end

-- A move is the row that it leaves. One clicks the animal that steps.
---@param row string
---@param after string
function game.cells(row, after)
  for place = 1, #row do
    if row:byte(place) ~= after:byte(place) then
      return row:sub(place, place) == "X" and { place, place + 1 } or { place + 1, place }
    end
  end
end

---@param row string
---@param after string
function game.label(row, after) return table.concat(game.cells(row, after), " to ") end
