-- Making, composing and calling closures, one of which changes what it captured.
local function adder(amount)
  return function(x) return x + amount end
end

local function scaler(factor)
  return function(x) return x * factor % 10007 end
end

local function accumulator()
  local total = 0
  return function(x)
    total = (total + x) % 10007
    return total
  end
end

local function compose(first, second)
  return function(x) return second(first(x)) end
end

local checksum = 0
for i = 0, 400000 - 1 do
  local chain = compose(compose(adder(i), scaler(i % 13)), accumulator())
  for x = 0, 15 - 1 do checksum = (checksum + chain(x)) % 1000003 end
end
print(checksum)
