-- AtCoder ABC195 E, Lucky 7 Battle. In round i, the player that letter i of TURNS names (T or A)
-- appends 0 or digit i of DIGITS to a number. T wins if it ends as a multiple of 7, and A if not.
-- The first player is the one that the first letter names.
--   grundy solve lucky-7-battle.lua DIGITS TURNS

game.acyclic = true

---@type string, string
local digits, turns

function start(d, t)
  digits, turns = tostring(d), t
  return { round = 1, remainder = 0 }
end

-- After the last round, the turn stays where it was.
local function mover(round)
  round = math.min(round, #turns)
  return turns:sub(round, round)
end

function moves(state)
  local digit = tonumber(digits:sub(state.round, state.round))
  return not digit and {} or digit == 0 and { 0 } or { 0, digit }
end

function play(state, digit)
  local after = { round = state.round + 1, remainder = (10 * state.remainder + digit) % 7 }
  return after, 0, mover(after.round) == mover(state.round)
end

function score(state)
  return (state.remainder == 0) == (mover(state.round) == "T") and 1 or -1
end
