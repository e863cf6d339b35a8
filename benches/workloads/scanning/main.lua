-- A tokeniser's inner loop: classifying each character of a text, by index.
local byte = string.byte
local A, Z, ZERO, NINE, OPEN, CLOSE = byte("az09()", 1, -1)

local function scan(text)
  local words, digits, depth, deepest, in_word = 0, 0, 0, 0, false
  for i = 1, #text do
    local c = byte(text, i)
    local is_letter = c >= A and c <= Z
    if is_letter then
      if not in_word then words = words + 1 end
    elseif c >= ZERO and c <= NINE then
      digits = digits + 1
    elseif c == OPEN then
      depth = depth + 1
      if depth > deepest then deepest = depth end
    elseif c == CLOSE then
      depth = depth - 1
    end
    in_word = is_letter
  end
  print(words .. " " .. digits .. " " .. deepest)
end

local text = ("(let (width 640 height 480) (draw (scale width 2) height)) "):rep(30000)
for depth = 0, 10 - 1 do scan(("("):rep(depth) .. text) end
