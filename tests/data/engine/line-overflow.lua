-- Every position's value fits in 64 bits (at most 2^62 + 2^61 in size); only the running total of the line does not.
game.rewards = true
function start(n) return n end
function moves(n) return n < 4 and { n + 1 } or {} end
function play(_, m) return m, ({ 3 << 61, 3 << 61, -(3 << 61), 0 })[m], true end
function score() return 0 end
