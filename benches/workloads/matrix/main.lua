-- Multiplying matrices of floats, held as arrays of rows.
local SIZE <const> = 400

local function make_matrix(shift)
  local rows = {}
  for i = 1, SIZE do
    local row = {}
    for j = 1, SIZE do row[j] = (i - j + shift) / (i + j - 1) end
    rows[i] = row
  end
  return rows
end

local function multiply(a, b)
  local product = {}
  for i, left in ipairs(a) do
    local row = {}
    for j = 1, SIZE do row[j] = 0.0 end
    for k = 1, SIZE do
      local scale, right = left[k], b[k]
      for j = 1, SIZE do row[j] = row[j] + scale * right[j] end
    end
    product[i] = row
  end
  return product
end

local product, trace = multiply(make_matrix(1), make_matrix(2)), 0.0
for i = 1, SIZE do trace = trace + product[i][i] end
print(("%.4f"):format(trace))
