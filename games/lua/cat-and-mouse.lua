-- LeetCode 913, Cat and Mouse. The mouse starts on vertex 1 and moves first, the cat on 2. The
-- mouse wins in the hole, vertex 0, which the cat may not enter; the cat wins on the mouse's
-- vertex. Endless play is a draw. Each word lists the neighbours of one vertex, from vertex 0.
--   grundy solve cat-and-mouse.lua 2,5 3 0,4,5 1,4,5 2,3 0,2,3

---@type table<integer, integer[]>
local neighbours = {}

function start(...)
  for place, word in ipairs { ... } do
    local list = {}
    for vertex in tostring(word):gmatch "%d+" do list[#list + 1] = tonumber(vertex) end
    neighbours[place - 1] = list
  end
  return { mouse = 1, cat = 2, turn = "mouse" }
end

local function winner(state)
  return state.mouse == 0 and "mouse" or state.mouse == state.cat and "cat"
end

function moves(state)
  local legal = {}
  for _, vertex in ipairs(winner(state) and {} or neighbours[state[state.turn]]) do
    if vertex ~= 0 or state.turn == "mouse" then legal[#legal + 1] = vertex end
  end
  return legal
end

function play(state, vertex)
  state[state.turn] = vertex
  state.turn = state.turn == "mouse" and "cat" or "mouse"
  return state
end

function score(state) return winner(state) == state.turn and 1 or -1 end
