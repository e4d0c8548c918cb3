game.title = "Amazons"
game.rules = "Move an amazon as a queen moves, and then shoot an arrow from there in the same way. "
  .. "Nothing passes an arrow or an amazon."

---@param size string? ROWSxCOLUMNS, unless a board is typed
function game.board(size)
  local b = game.square(size)
  if size then
    assert(b.rows >= 4 and b.columns >= 4, "four amazons each need 4x4; type a smaller board, such as '.X.|...|.O.'")
    local across, down = (b.columns + 2) // 3, (b.rows + 2) // 3
    local ends, sides = b:column(across) | b:column(-across), b:column(1) | b:column(-1)
    b:start { X = b:row(1) & ends | b:row(down) & sides, O = b:row(-1) & ends | b:row(-down) & sides }
  end
  b:neutral("arrow", "#")
  b:move(function()
    local amazon = b:slide { along = "around" }
    b:put(b:choose(amazon:ray "around" & b.empty, "/"), "arrow")
  end)
  return b
end
