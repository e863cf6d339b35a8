-- Allocating and dropping binary trees while a large one stays alive.
local function grow(depth)
  if depth == 0 then return {} end
  return { left = grow(depth - 1), right = grow(depth - 1) }
end

local function count_nodes(node)
  if not node.left then return 1 end
  return 1 + count_nodes(node.left) + count_nodes(node.right)
end

local lasting, total = grow(16), 0
for _ = 1, 600 do total = total + count_nodes(grow(12)) end
print(total .. " " .. count_nodes(lasting))
