-- Makes the environment that a script sees. It runs once, before the script.

---@type fun(): boolean, fun(text: string), fun(f: function, n: integer): boolean?, any
local stopped, write, upvalue = ...

local G, raw_next, raw_pcall, raw_xpcall, raw_setmetatable = _G, next, pcall, xpcall, setmetatable
local error, getmetatable, ipairs, rawequal, rawget, rawset = error, getmetatable, ipairs, rawequal, rawget, rawset
local select, tostring, type, concat, sort = select, tostring, type, table.concat, table.sort

local allowed = {}
for name in ([[_G _VERSION assert error getmetatable ipairs math rawequal rawget rawlen rawset
  select string table tonumber tostring type utf8]]):gmatch "%S+" do
  allowed[name] = true
end
for name in raw_next, G do
  if not allowed[name] then G[name] = nil end
end
G.string.dump, G.math.randomseed = nil, nil

function G.math.random()
  error("math.random is not available: a game has no chance in it", 2)
end

function G.print(...)
  local words = { ... }
  for i = 1, select("#", ...) do words[i] = tostring(words[i]) end
  write(concat(words, "\t"))
end

-- A script may catch its own errors, but not a limit.
---@param ok boolean
local function unless_stopped(ok, ...)
  if not ok and (stopped() or ... == "not enough memory") then error(..., 0) end
  return ok, ...
end

function G.pcall(...)
  return unless_stopped(raw_pcall(...))
end

---@param f function
---@param handler function
function G.xpcall(f, handler, ...)
  -- The handler of an error that the limit raised would run where no limit reaches.
  return unless_stopped(raw_xpcall(f, function(problem)
    if stopped() then return problem end
    return handler(problem)
  end, ...))
end

-- So would a finalizer.
---@param t table
---@param meta table?
function G.setmetatable(t, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("__gc is not available", 2) end
  return raw_setmetatable(t, meta)
end

-- Lua's own order of keys changes from run to run. Here it is numbers, strings, booleans, and
-- then the keys that have no order.
local rank = { number = 1, string = 2, boolean = 3 }

---@return boolean
local function before(a, b)
  local rank_a, rank_b = rank[type(a)] or 4, rank[type(b)] or 4
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a == 3 then return b and not a end
  if rank_a == 4 then return ("%p"):format(a) < ("%p"):format(b) end
  return a < b
end

---@param t table
function G.next(t, key)
  if type(t) ~= "table" then error("next expects a table, found " .. type(t), 2) end
  local least
  for other in raw_next, t do
    if (key == nil or before(key, other)) and (least == nil or before(other, least)) then least = other end
  end
  if least == nil then return nil end
  return least, rawget(t, least)
end

---@param t table
function G.pairs(t)
  local meta = getmetatable(t)
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(t) end
  if type(t) ~= "table" then error("pairs expects a table, found " .. type(t), 2) end
  local keys, count, is_list = {}, 0, true
  for key in raw_next, t do
    count = count + 1
    keys[count], is_list = key, is_list and key == count
  end
  if not is_list then sort(keys, before) end
  local place = 0
  return function()
    while place < count do
      place = place + 1
      local value = rawget(t, keys[place])
      if value ~= nil then return keys[place], value end
    end
  end, t, nil
end

local fields = {
  acyclic = "boolean", impartial = "boolean", rewards = "boolean",
  bounds = "function", candidates = "function", canonical = "function", options = "function",
  cells = "function", layer = "function", parts = "function", picture = "function", show = "function",
}

---@return string? what is wrong with `game[name] = value`
local function misfit(name, value)
  if not fields[name] then
    local names = {}
    for known in raw_next, fields do names[#names + 1] = known end
    sort(names)
    return ("game.%s is unknown; the fields of `game` are %s"):format(tostring(name), concat(names, ", "))
  elseif value ~= nil and type(value) ~= fields[name] then
    return ("game.%s must be a %s, not a %s"):format(name, fields[name], type(value))
  end
end

G.game = raw_setmetatable({}, {
  __newindex = function(game, name, value)
    local problem = misfit(name, value)
    if problem then error(problem, 2) end
    rawset(game, name, value)
  end,
})

---@return string? what is wrong with `game`, which the script may have replaced
local function inspect_game()
  local game = rawget(G, "game")
  if type(game) ~= "table" then return "`game` must stay a table, but is a " .. type(game) end
  for name, value in raw_next, game do
    if misfit(name, value) then return misfit(name, value) end
  end
end

-- What a table or a function holds directly.
---@return table
local function contents(holder)
  local held = {}
  if type(holder) == "table" then
    for key, value in raw_next, holder do held[key] = value end
    held[contents] = getmetatable(holder)
  else
    for n = 1, 255 do
      local exists, value = upvalue(holder, n)
      if not exists then break end
      held[n] = value
    end
  end
  return held
end

-- Whether a table or a function holds what `copy` does, which is `count` things.
---@return boolean
local function still_holds(holder, copy, count)
  if type(holder) == "table" then
    local meta = getmetatable(holder)
    if not rawequal(meta, copy[contents]) then return false end
    for key, value in raw_next, holder do
      if not rawequal(copy[key], value) then return false end
      count = count - 1
    end
    return count == (meta == nil and 0 or 1)
  end
  for n = 1, 255 do
    local exists, value = upvalue(holder, n)
    if not exists then break end
    if not rawequal(copy[n], value) then return false end
  end
  return true
end

-- Copies all that `start` can reach. That is nothing if it names no global and no outer local.
---@return fun(): boolean whether all of it is still the same
local function snapshot()
  local holders, copies, counts = {}, { [contents] = true }, {}
  local function reach(value)
    if (type(value) == "table" or type(value) == "function" and upvalue(value, 1)) and not copies[value] then
      holders[#holders + 1], copies[value] = value, true
    end
  end
  if rawget(G, "start") then reach(rawget(G, "start")) end
  for _, holder in ipairs(holders) do
    copies[holder], counts[holder] = contents(holder), 0
    for key, value in raw_next, copies[holder] do
      reach(key)
      reach(value)
      counts[holder] = counts[holder] + 1
    end
  end
  return function()
    for _, holder in ipairs(holders) do
      if not still_holds(holder, copies[holder], counts[holder]) then return false end
    end
    return true
  end
end

return inspect_game, snapshot
