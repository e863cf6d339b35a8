-- Building comma-separated text, splitting it again and joining its fields another way.
local function split(text, separator)
  local pieces, start = {}, 1
  while true do
    local from, to = text:find(separator, start, true)
    if not from then break end
    pieces[#pieces + 1] = text:sub(start, from - 1)
    start = to + 1
  end
  pieces[#pieces + 1] = text:sub(start)
  return pieces
end

local function make_table(batch)
  local lines = { "id,name,amount" }
  for i = 0, 10000 - 1 do
    lines[#lines + 1] = ("%d,item%d,%d"):format(i, i * batch % 1000, (i + batch) % 97)
  end
  return table.concat(lines, "\n")
end

local total, length = 0, 0
for batch = 0, 40 - 1 do
  local labels, lines = {}, split(make_table(batch), "\n")
  for i = 2, #lines do
    local fields = split(lines[i], ",")
    total = total + tonumber(fields[3])
    labels[#labels + 1] = fields[2]:upper() .. "#" .. fields[1]
  end
  length = length + #table.concat(labels, "; ")
end
print(total .. " " .. length)
