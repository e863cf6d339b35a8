-- The longest Collatz chain: branches and division, on values that at times pass 32 bits.
local function chain_length(n)
  local steps = 0
  while n ~= 1 do
    if n % 2 == 0 then n = n // 2 else n = 3 * n + 1 end
    steps = steps + 1
  end
  return steps
end

local best, longest = 0, 0
for start = 1, 350000 - 1 do
  local steps = chain_length(start)
  if steps > longest then best, longest = start, steps end
end
print(best .. " " .. longest)
