# Input: n (2 to 200), a line of n values, then the n - 1 edges of a tree as "u v toll".
# Values and tolls are 1 to 100.
# Output: the most that a path's values exceed its tolls by. One vertex is a path too.
title: Most profitable path in a tree
timeLimitMs: 1000
memoryLimitMb: 256
