# Input: n (2 to 200), then the n - 1 edges of a tree as "u v".
# Output: the most vertices that can be chosen with no two adjacent.
title: Independent set of a tree
timeLimitMs: 1000
memoryLimitMb: 256
