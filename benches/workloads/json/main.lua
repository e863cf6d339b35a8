-- Encoding records as JSON, parsing them back and reading their fields.
-- Lua has no JSON library. This one leaves out null and \u escapes, which the records lack.
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }
local UNESCAPES = { ['"'] = '"', ["\\"] = "\\", n = "\n", r = "\r", t = "\t" }
local QUOTE, COMMA, BRACKET, BRACE, T, F = ('",[{tf'):byte(1, -1)

local function encode(value)
  local kind = type(value)
  if kind == "string" then return '"' .. value:gsub('[%c"\\]', ESCAPES) .. '"' end
  if kind ~= "table" then return tostring(value) end
  local parts = {}
  if value[1] ~= nil then
    for i = 1, #value do parts[i] = encode(value[i]) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = encode(key) .. ":" .. encode(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function parse_string(text, at)
  local piece, stop = text:match('^([^"\\]*)()', at + 1)
  if text:byte(stop) == QUOTE then return piece, stop + 1 end
  local rest, after = parse_string(text, stop + 1)
  return piece .. UNESCAPES[text:sub(stop + 1, stop + 1)] .. rest, after
end

-- Gives the value that starts at `at` in compact JSON, and the position after it.
local function parse(text, at)
  local first = text:byte(at)
  if first == QUOTE then return parse_string(text, at) end
  if first == T then return true, at + 4 end
  if first == F then return false, at + 5 end
  if first ~= BRACKET and first ~= BRACE then
    local digits, after = text:match("^([-+.%deE]+)()", at)
    return tonumber(digits), after
  end
  local items = {}
  if text:find("^[%]}]", at + 1) then return items, at + 2 end
  repeat
    local key = #items + 1
    if first == BRACE then key, at = parse_string(text, at + 1) end
    items[key], at = parse(text, at + 1)
  until text:byte(at) ~= COMMA
  return items, at + 1
end

local function make_user(id)
  return {
    id = id,
    name = 'user "' .. id .. '"',
    active = id % 3 == 0,
    score = id % 100 + 0.5,
    tags = { "staff", "team" .. id % 10 },
    address = { city = "Zürich", floor = id % 7 },
  }
end

local users, size, score, count = {}, 0, 0.0, 0
for id = 0, 5000 - 1 do users[id + 1] = make_user(id) end
for _ = 1, 10 do
  local text = encode(users)
  size = size + #text
  users = parse(text, 1)
  for _, user in ipairs(users) do
    if user.active then
      score = score + user.score
      count = count + user.address.floor + #user.tags
    end
  end
end
print(("%d %.1f %d"):format(size, score, count))
