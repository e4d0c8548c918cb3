game.title = "Othello"
game.rules = "A new disc must flank some of the opponent's, which turn over. A player who cannot place "
  .. "one passes. Whoever ends with more discs wins."

---@param size string ROWSxCOLUMNS
function game.board(size)
  local b = game.square(size)
  local column, row = b.columns // 2, b.rows // 2
  b:start {
    O = b:cell(column, row) | b:cell(column + 1, row + 1),
    X = b:cell(column + 1, row) | b:cell(column, row + 1),
  }
  b:move(function()
    local cell = b:choose(b:flanking())
    b:put(cell | b:flanked(cell))
  end)
  b:pass()
  b:score(b.mine:count() - b.theirs:count())
  return b
end
