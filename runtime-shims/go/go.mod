module howlframe/runtime

go 1.21
