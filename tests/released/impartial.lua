-- Heaps from which one or two stones are taken, with every field of an impartial game.
game.impartial = true
game.acyclic = true

function start(...) return { ... } end

function moves(heaps)
  local list = {}
  for heap, size in ipairs(heaps) do
    for take = 1, math.min(size, 2) do list[#list + 1] = { heap, take } end
  end
  return list
end

function play(heaps, move)
  heaps[move[1]] = heaps[move[1]] - move[2]
  return heaps
end

function score() return -1 end

function game.show(heaps) return table.concat(heaps, "+") end
function game.picture(heaps) return { heaps = heaps } end
function game.cells(heaps, move) return { { move[1], heaps[move[1]] - move[2] + 1 } } end
function game.bounds() return -1, math.huge end
function game.candidates(heaps) return moves(heaps) end

function game.canonical(heaps)
  table.sort(heaps)
  return heaps
end

function game.parts(heaps)
  local parts = {}
  for heap, size in ipairs(heaps) do parts[heap] = { size } end
  return parts
end
