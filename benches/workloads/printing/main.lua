-- Printing a million lines.
io.stdout:setvbuf("full")
local write = io.write
for i = 0, 1000000 - 1 do
  write("line ", i, " of the report: ", i * 37 % 1009, "\n")
end
