game.title = "Y"
game.rules = "Place a stone on any empty cell. One group that touches all three edges wins."

---@param side integer
function game.board(side)
  local b = game.triangle(side)
  b:place(b.empty)
  b:win(b:connects(b.mine, { "north", "west", "east" }))
  return b
end
