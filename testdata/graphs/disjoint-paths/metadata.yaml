# Input: "n m s t" (n is 2 to 200, m is 0 to 600, s is not t), then m directed edges "u v", with no
# loop and none twice. Vertices are 0 to n - 1.
# Output: the most paths from s to t that share no edge.
title: Edge-disjoint paths
timeLimitMs: 1000
memoryLimitMb: 256
