-- Tells whether a function changes anything. If `start` does not, successive positions share an interpreter
-- and a memo; the function of a `b:when` must not. This runs once, after the sandbox is made and before the script.

---@type (fun(f: function, n: integer): string?, any), (fun(f: function, strip: boolean): string), function
local upvalue, dump, next = ...

local G, getmetatable, ipairs, rawequal, rawget, type = _G, getmetatable, ipairs, rawequal, rawget, type
local byte, pcall, unpack = string.byte, pcall, string.unpack

-- For each function that a script is given: whether it may change a table.
local given = {}
for _, library in ipairs { G, math, string, table, utf8, getmetatable("") } do
  for _, value in next, library do
    if type(value) == "function" then given[value] = false end
  end
end
for _, f in ipairs { rawset, setmetatable, table.insert, table.move, table.remove, table.sort } do
  given[f] = true
end

-- Lua 5.4's instructions that store to an upvalue or into a table, and the bytes of its constants.
local STORES = { [10] = true, [15] = true, [16] = true, [17] = true, [18] = true }
local NUMBERS, STRINGS, HEADER = { [3] = true, [19] = true }, { [4] = true, [20] = true }, 32

-- Reads the code of `f` and of the functions within it. Every global that it can name is a constant.
---@param f function
---@param names table<string, true> gets its string constants
---@return boolean whether it stores anything
local function read_code(f, names)
  local code, at, stores = dump(f, true), HEADER + 1, false
  local function count()
    local number, last = 0, 0
    while last < 128 do
      last, at = byte(code, at), at + 1
      number = number << 7 | last & 127
    end
    return number
  end
  local function read()
    for _ = 1, 3 do count() end
    at = at + 3
    for _ = 1, count() do
      stores, at = stores or STORES[byte(code, at) & 127] or false, at + 4
    end
    for _ = 1, count() do
      local kind = byte(code, at)
      at = at + (NUMBERS[kind] and 9 or 1)
      if STRINGS[kind] then
        local name
        name, at = unpack("c" .. count() - 1, code, at)
        names[name] = true
      end
    end
    local upvalues = count()
    at = at + 3 * upvalues
    for _ = 1, count() do read() end
    for _ = 1, 4 do count() end
  end
  read()
  return stores
end

-- What a table or a function holds directly.
---@return table
local function contents(holder)
  local held = {}
  if type(holder) == "table" then
    for key, value in next, holder do held[key] = value end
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

-- The name of something that a table or a function held when `copy` was made, or holds now, but not both.
---@param is_harmless (fun(old, new): boolean)?
---@return string?
local function difference(holder, copy, is_harmless)
  local now = contents(holder)
  for _, keys in ipairs { now, copy } do
    for key in next, keys do
      if not rawequal(copy[key], now[key]) and not (is_harmless and is_harmless(copy[key], now[key])) then
        return type(holder) == "function" and upvalue(holder, key) or type(key) == "string" and key or "list[n]"
      end
    end
  end
end

-- All that `root` can reach: its upvalues, the globals that it names, and the methods of strings,
-- which need no name.
---@param hides_names boolean whether the script may reach a global without naming it
---@param is_left_out (fun(value): boolean)?
---@return (table|function)[], boolean whether any function among them stores anything
local function reachable(root, hides_names, is_left_out)
  local holders, seen, stores, names_globals = {}, {}, false, false
  local function reach(value)
    if given[value] ~= nil then
      stores = stores or given[value]
    elseif (type(value) == "table" or type(value) == "function") and not seen[value] then
      seen[value] = true
      if not (is_left_out and is_left_out(value)) then holders[#holders + 1] = value end
    end
  end
  local function enter(f)
    -- A function that Lua has made in C, such as that of `gmatch`, has no code to read.
    local names = {}
    local is_read, does_store = pcall(read_code, f, names)
    stores = stores or not is_read or does_store
    for n = 1, 255 do
      local name, value = upvalue(f, n)
      if not name then break end
      if name == "_ENV" and not hides_names then
        for global in next, names do reach(rawget(G, global)) end
        reach(getmetatable(G))
        names_globals = true
      else
        reach(value)
      end
    end
  end
  reach(root)
  reach(getmetatable(""))
  for _, holder in ipairs(holders) do
    if type(holder) == "function" then
      enter(holder)
    else
      reach(getmetatable(holder))
      for key, value in next, holder do
        reach(key)
        reach(value)
      end
    end
  end
  -- The globals themselves may change, whatever they hold.
  if names_globals and not seen[G] then holders[#holders + 1] = G end
  return holders, stores
end

-- Copies all that `root` might change.
---@return function that names something that has changed since, if anything has
return function(root, hides_names, is_left_out)
  local holders, stores = reachable(root, hides_names, is_left_out)
  local copies = {}
  if not stores then holders = {} end
  for place, holder in ipairs(holders) do copies[place] = contents(holder) end
  return function(is_harmless)
    for place, holder in ipairs(holders) do
      local name = difference(holder, copies[place], is_harmless)
      if name then return name end
    end
  end
end
