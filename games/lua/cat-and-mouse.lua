-- LeetCode 913, Cat and Mouse. The setup lists the neighbours of each vertex, from vertex 0.
--   grundy solve cat-and-mouse.lua '[[2,5],[3],[0,4,5],[1,4,5],[2,3],[0,2,3]]'
--   grundy solve cat-and-mouse.lua 2,5 3 0,4,5 1,4,5 2,3 0,2,3

game.title = "Cat and Mouse"
game.rules = "Each moves along an edge. The mouse wins in the hole, vertex 0, which the cat may not enter. "
  .. "The cat wins on the mouse's vertex, and endless play is a draw."
game.players = { "the mouse", "the cat" }

---@type table<integer, integer[]>
local neighbours = {}

function start(...)
  local words = { ... }
  local lists = table.concat(words):find "%[" and game.list(...) or game.list("[[", table.concat(words, "],["), "]]")
  assert(#lists >= 3, "expected the neighbours of 3 or more vertices, such as [[1],[0,2],[1]]")
  for place, list in ipairs(lists) do
    assert(type(list) == "table", "expected a list for each vertex, such as [[1],[0,2],[1]]")
    for _, vertex in ipairs(list) do
      assert(math.type(vertex) and lists[vertex + 1], ("there is no vertex %s"):format(vertex))
    end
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

function game.picture(state)
  local graph = {}
  for from = 0, #neighbours do
    graph[#graph + 1] = { from }
    for _, to in ipairs(neighbours[from]) do
      if from < to then graph[#graph + 1] = { from, to } end
    end
  end
  local caption = ("Mouse on %d, cat on %d"):format(state.mouse, state.cat)
  return { graph = graph, first = state.mouse, second = state.cat, caption = caption }
end

function game.cells(_, vertex) return { vertex } end

function game.label(state, vertex) return state.turn .. " to " .. vertex end
