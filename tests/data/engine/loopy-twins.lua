-- Two tokens, each on its own circle of n squares. Play never ends, so `impartial` is false.
game.impartial = true
function start(n) return { size = n, 0, 0 } end
function moves(tokens) return #tokens == 2 and { 1, 2 } or { 1 } end
function play(tokens, which)
  tokens[which] = (tokens[which] + 1) % tokens.size
  return tokens
end
function score() return -1 end
function game.parts(tokens)
  local parts = {}
  for which, square in ipairs(tokens) do parts[which] = { size = tokens.size, square } end
  return parts
end
