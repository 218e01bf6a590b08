# Input: "n m" (2 to 200, n - 1 to 600), then the m edges of a simple connected graph as
# "u v weight". Weights are 1 to 100.
# Output: the weight of a minimum spanning tree.
title: Minimum spanning tree
timeLimitMs: 1000
memoryLimitMb: 256
