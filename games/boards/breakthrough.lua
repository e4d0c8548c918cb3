game.title = "Breakthrough"
game.rules = "Pawns step ahead or diagonally ahead, and capture only diagonally. "
  .. "X goes down and O up. Whoever reaches the far row wins."

---@param size string ROWSxCOLUMNS
function game.board(size)
  local b = game.square(size)
  b:start { X = b:row(1) | b:row(2), O = b:row(-1) | b:row(-2) }
  b:step { along = "ahead", to = b.empty }
  b:step { along = { "ahead-left", "ahead-right" }, to = ~b.mine }
  b:win(b.mine:meets(b:row(-1)))
  return b
end
