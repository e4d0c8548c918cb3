-- Amazons. An amazon moves as a queen does, and then shoots an arrow in the same way. Nothing
-- passes an arrow or an amazon. Whoever cannot move loses.
---@param size nil a typed board gives the size
function game.board(size)
  assert(size == nil, "type the board, such as '.XX.|....|....|.OO.'")
  local b = game.square(size)
  b:neutral("arrow", "#")
  b:move(function()
    local amazon = b:slide { along = "around" }
    b:put(b:choose(amazon:ray "around" & b.empty, "/"), "arrow")
  end)
  return b
end
