-- Replaces what Lua does in an order that changes from run to run. It runs once, before the script.

---@type function, fun(): boolean
local raw_next, makes_gaps = ...

local G, raw_sort, raw_tostring = _G, table.sort, tostring
local error, getmetatable, rawget, type = error, getmetatable, rawget, type
local concat, move, math_type = table.concat, table.move, math.type

local RANK = { number = 1, string = 2, boolean = 3, table = 4 }

-- A table's or a function's address is chance, so its content stands for it.
---@param depth integer
---@return string
local function describe(value, depth)
  local kind = type(value)
  if kind == "function" or kind == "userdata" or (kind == "table" and depth == 0) then return kind end
  if kind ~= "table" then return raw_tostring(value) end
  local fields = {}
  for key, field in raw_next, value do
    fields[#fields + 1] = describe(key, depth - 1) .. "=" .. describe(field, depth - 1)
  end
  raw_sort(fields)
  return "{" .. concat(fields, ",") .. "}"
end

-- A key is described once, so that it keeps its place whatever a loop does to it.
local texts = setmetatable({}, { __mode = "k" })

-- The order of the keys of `t`: numbers, strings, booleans, and then tables and functions.
---@param t table
---@return fun(a: any, b: any): boolean
local function order_of(t)
  local function text(key)
    texts[key] = texts[key] or ("%s %s %p"):format(describe(key, 3), describe(rawget(t, key), 2), key)
    return texts[key]
  end
  return function(a, b)
    local rank_a, rank_b = RANK[type(a)] or 5, RANK[type(b)] or 5
    if rank_a ~= rank_b then return rank_a < rank_b end
    if rank_a == 3 then return b and not a end
    if rank_a > 3 then return text(a) < text(b) end
    return a < b
  end
end

---@param t table
---@return any[]
local function sorted_keys(t)
  local keys, count, is_list, kind = {}, 0, true, nil
  for key in raw_next, t do
    count = count + 1
    keys[count] = key
    if not is_list or key ~= count then
      is_list, kind = false, (kind == nil and (count == 1 or type(key) == "number") or kind == type(key)) and type(key)
    end
  end
  if not is_list then raw_sort(keys, kind ~= "number" and kind ~= "string" and order_of(t) or nil) end
  return keys
end

---@param t table
function G.pairs(t)
  local meta = getmetatable(t)
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(t) end
  if type(t) ~= "table" then error("pairs expects a table, found " .. type(t), 2) end
  local keys, place = sorted_keys(t), 0
  return function()
    while keys[place + 1] ~= nil do
      place = place + 1
      local value = rawget(t, keys[place])
      if value ~= nil then return keys[place], value end
    end
  end, t, nil
end

-- For each table that `next` is going through: its keys, and the place of the latest.
local walks = setmetatable({}, { __mode = "k" })

---@param t table
local function first_key(t)
  local least, before = raw_next(t), nil
  local kind = type(least)
  for key in raw_next, t, least do
    if type(key) == kind and (kind == "number" or kind == "string") then
      if key < least then least = key end
    else
      before = before or order_of(t)
      if before(key, least) then least, kind = key, type(key) end
    end
  end
  return least
end

---@param t table
function G.next(t, key)
  if type(t) ~= "table" then error("next expects a table, found " .. type(t), 2) end
  if key == nil then
    local first = first_key(t)
    walks[t] = nil
    if first == nil then return nil end
    return first, rawget(t, first)
  end
  local walk = walks[t]
  if not walk or walk[walk.place] ~= key then
    local before = order_of(t)
    walk = sorted_keys(t)
    walk.place, walks[t] = 0, walk
    while walk[walk.place + 1] ~= nil and not before(key, walk[walk.place + 1]) do walk.place = walk.place + 1 end
  end
  for place = walk.place + 1, #walk do
    local value = rawget(t, walk[place])
    if value ~= nil then
      walk.place = place
      return walk[place], value
    end
  end
  walks[t] = nil
  return nil
end

-- Lua takes the pivots for a list of over 100 from the clock, which shows in the order of equal items.
-- Such a list is merged instead, and equal items keep their order.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
function G.table.sort(list, before)
  if type(list) ~= "table" or #list <= 100 or (before == nil and type(list[1]) ~= "table") then
    return raw_sort(list, before)
  end
  before = before or function(a, b) return a < b end
  local count, width = #list, 1
  local from, to = move(list, 1, count, 1, {}), {}
  while width < count do
    for low = 1, count, 2 * width do
      local left, right, high = low, low + width, low + 2 * width - 1
      if high > count then high = count end
      for place = low, high do
        if left >= low + width or (right <= high and before(from[right], from[left])) then
          to[place], right = from[right], right + 1
        else
          to[place], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- A table's or a function's text has a number of its own in place of its address.
local numbers, count = setmetatable({}, { __mode = "k" }), 0

---@return string
function G.tostring(...)
  local value = ...
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then return raw_tostring(...) end
  local meta = getmetatable(value)
  if meta ~= nil and (type(meta) ~= "table" or rawget(meta, "__tostring")) then return raw_tostring(value) end
  if not numbers[value] then
    count = count + 1
    numbers[value] = ("%s: 0x%012x"):format(kind, count)
  end
  return numbers[value]
end

-- The metatable of a state's table that has gaps. Such a table is built anew for each call, and `#`
-- then stops at the first gap. That is refused where Lua itself would go further: when the gaps are
-- fewer than the items, or when it has done so in this script.
local with_gaps = {}

---@param list table
---@return integer
function with_gaps.__len(list)
  local length, items, last = 0, 0, 0
  while rawget(list, length + 1) ~= nil do length = length + 1 end
  for key in raw_next, list do
    if math_type(key) == "integer" and key > 0 then items, last = items + 1, key > last and key or last end
  end
  if last > length and (2 * items > last or makes_gaps()) then
    error("the length of a list with gaps is not defined; use `false` for an empty place, not nil", 2)
  end
  return length
end

-- Lua's own asks for the length even where it is told the last place.
---@param list table
---@param separator string?
---@param first integer?
---@param last integer?
---@return string
function G.table.concat(list, separator, first, last)
  if last and getmetatable(list) == with_gaps then list = move(list, first or 1, last, first or 1, {}) end
  return concat(list, separator, first, last)
end

return with_gaps
