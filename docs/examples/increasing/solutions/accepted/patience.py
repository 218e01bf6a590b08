from bisect import bisect_left

input()
ends: list[int] = []
before = {}
for value in map(int, input().split()):
    place = bisect_left(ends, value)
    before[value] = ends[place - 1] if place else 0
    ends[place : place + 1] = [value]
chosen = [ends[-1]]
while before[chosen[-1]]:
    chosen.append(before[chosen[-1]])
print(len(chosen))
print(*reversed(chosen))
