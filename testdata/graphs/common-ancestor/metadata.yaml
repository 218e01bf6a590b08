# Input: "n q" (2 to 200, 1 to 200), a line with the parents of 2 to n in a tree whose root is 1,
# then q queries "u v". A parent may have a higher number than its child.
# Output: the lowest common ancestor for each query.
title: Lowest common ancestors
timeLimitMs: 1000
memoryLimitMb: 256
