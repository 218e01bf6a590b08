# Counts only the pairs that are side by side.
from itertools import pairwise

input()
print(sum(left > right for left, right in pairwise(map(int, input().split()))))
