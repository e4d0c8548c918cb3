-- LeetCode 464, Can I Win.
--   grundy solve can-i-win.lua 10 11
--   grundy solve can-i-win.lua 'maxChoosableInteger = 10, desiredTotal = 11'

game.title = "Can I Win"
game.players = { "Alice", "Bob" }
game.acyclic = true

---@type integer, integer
local most, target

-- Bit n of `used` is set once n has been picked.
function start(...)
  local numbers = game.list(...)
  assert(#numbers == 2, "expected the largest number and the target, such as 10 11")
  most, target = numbers[1], numbers[2]
  if table.concat({ ... }):find "desiredTotal.*maxChoosable" then most, target = target, most end
  assert(most <= 63, "the largest number may be 63 at most")
  game.rules = ("Pick a number that nobody has picked. Whoever brings the sum to %d or more wins."):format(target)
  return { used = 0, sum = 0 }
end

local function reached(state) return state.used ~= 0 and state.sum >= target end

function moves(state)
  local free = {}
  for n = reached(state) and 0 or most, 1, -1 do
    if state.used & 1 << n == 0 then free[#free + 1] = n end
  end
  return free
end

function play(state, n)
  return { used = state.used | 1 << n, sum = state.sum + n }
end

-- If the numbers run out first, nobody wins.
function score(state) return reached(state) and -1 or 0 end

function game.picture(state)
  local rows = {}
  for n = 1, most do
    local row = (n + 4) // 5
    rows[row] = rows[row] or {}
    table.insert(rows[row], state.used & 1 << n == 0 and n or "#")
  end
  return { grid = rows, caption = ("Sum: %d of %d"):format(state.sum, target) }
end

function game.cells(_, n) return { n } end

function game.label(_, n) return "pick " .. n end
