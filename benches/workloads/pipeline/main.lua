-- Filtering, sorting, mapping and folding a list of records.
local orders, seed = {}, 1
for id = 0, 100000 - 1 do
  seed = seed * 48271 % 2147483647
  orders[id + 1] = { id = id, region = seed % 8, price = seed % 9973, quantity = 1 + seed % 11 }
end

-- table.sort is not stable, so ties are broken by position.
local function by_value(a, b)
  local left, right = a.price * a.quantity, b.price * b.quantity
  if left ~= right then return left > right end
  return a.id < b.id
end

for region = 0, 6 - 1 do
  local chosen, ids, hash = {}, {}, 0
  for _, order in ipairs(orders) do
    if order.region ~= region and order.quantity > 2 then chosen[#chosen + 1] = order end
  end
  table.sort(chosen, by_value)
  for i, order in ipairs(chosen) do ids[i] = order.id end
  for _, id in ipairs(ids) do hash = (hash * 31 + id) % 1000003 end
  print(#ids .. " " .. hash)
end
