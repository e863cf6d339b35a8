module howlframe/workloads

go 1.22
