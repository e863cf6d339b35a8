-- Fermat's primality test: remainders of products of up to 52 bits, by a variable divisor.
local function power_mod(base, exponent, modulus)
  local result = 1
  while exponent > 0 do
    if exponent % 2 == 1 then result = result * base % modulus end
    base = base * base % modulus
    exponent = exponent // 2
  end
  return result
end

local count, total = 0, 0
for n = 60000001, 62400000, 2 do
  if power_mod(2, n - 1, n) == 1 then
    count = count + 1
    total = total + n
  end
end
print(count .. " " .. total)
