game.title = "Teeko"
game.rules = "Place four pieces, then step with one to any empty cell around it. Four in a line, or in "
  .. "a square of two by two, win."

---@param size integer? the side of the board, by default 5
function game.board(size)
  local b = game.square(size or 5)
  b:place(b.empty & b.mine:count():below(4))
  b:step { from = b.mine & b.mine:count():is(4), along = "around" }
  b:win(b.mine:lines(4):any() | b.mine:patterns("XX|XX"):any())
  return b
end
