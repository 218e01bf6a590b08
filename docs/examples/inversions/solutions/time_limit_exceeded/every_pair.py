from itertools import combinations

input()
print(sum(left > right for left, right in combinations(map(int, input().split()), 2)))
