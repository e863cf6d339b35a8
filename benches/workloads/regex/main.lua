-- Testing, capturing from, searching and rewriting lines with Lua's patterns.
local function make_line(i)
  return ("2026-%d-%d %s user%d@example.org took %dms on shard %d"):format(
    10 + i % 3, 10 + i % 19, i % 5 == 0 and "ERROR" or "INFO", i % 997, i % 800, i % 16)
end

local errors, days, numbers, length = 0, 0, 0, 0
for i = 0, 160000 - 1 do
  local line = make_line(i)
  if line:find("ERROR .* %d+ms") then errors = errors + 1 end
  local _, _, day = line:match("^(%d+)%-(%d+)%-(%d+)")
  days = days + tonumber(day)
  for _ in line:gmatch("%d+") do numbers = numbers + 1 end
  length = length + #line:gsub("[a-z0-9]+@([a-z.]+)", "someone at %1")
end
print(("%d %d %d %d"):format(errors, days, numbers, length))
