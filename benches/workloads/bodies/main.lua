-- Bodies that attract each other: reading and writing the float fields of structs.
local TICK <const> = 0.001
local sqrt = math.sqrt

local function attract(a, b)
  local dx, dy = a.x - b.x, a.y - b.y
  local squared = dx * dx + dy * dy + 1.0
  local pull = TICK / (squared * sqrt(squared))
  a.vx = a.vx - dx * b.mass * pull
  a.vy = a.vy - dy * b.mass * pull
  b.vx = b.vx + dx * a.mass * pull
  b.vy = b.vy + dy * a.mass * pull
end

local function advance(bodies)
  local count = #bodies
  for i = 1, count do
    for j = i + 1, count do attract(bodies[i], bodies[j]) end
  end
  for i = 1, count do
    local body = bodies[i]
    body.x = body.x + TICK * body.vx
    body.y = body.y + TICK * body.vy
  end
end

local bodies = {}
for i = 0, 40 - 1 do
  bodies[i + 1] = { x = i * 7.0 % 11, y = i * 5.0 % 13, vx = 0.0, vy = 0.0, mass = 1 + i / 40 }
end
for _ = 1, 8000 do advance(bodies) end
local energy = 0.0
for _, body in ipairs(bodies) do
  energy = energy + 0.5 * body.mass * (body.vx * body.vx + body.vy * body.vy)
end
print(("%.4f"):format(energy))
