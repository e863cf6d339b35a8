-- Counting words in a dict, some far more often than others.
local VOCABULARY <const> = 20000

local words, counts, seed = {}, {}, 1
for i = 1, VOCABULARY do words[i] = "word" .. i - 1 end
for _ = 1, 12000000 do
  seed = seed * 48271 % 2147483647
  local draw = seed % VOCABULARY
  local word = words[draw * draw // VOCABULARY + 1]
  counts[word] = (counts[word] or 0) + 1
end

local distinct, commonest, most = 0, "", 0
for word, count in pairs(counts) do
  distinct = distinct + 1
  if count > most then commonest, most = word, count end
end
print(distinct .. " " .. commonest .. " " .. most)
