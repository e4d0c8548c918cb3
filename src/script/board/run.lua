-- Gives the script its boards, and runs `game.board` for one side.

local shapes, rules, conveniences = ...
local side, typed_size

local makers = { list = getmetatable(game).__index.list }
for name, make_shape in pairs(shapes) do
  makers[name] = function(...)
    return rules.new_board(make_shape(side, typed_size, ...), side, conveniences)
  end
end
getmetatable(game).__index = makers

---@param own 1|2
---@param size integer[]? that of a typed board, if it takes the place of the script's
local function run(describe, own, size, ...)
  side, typed_size = own, size
  return rules.inner(describe(...))
end

return run
