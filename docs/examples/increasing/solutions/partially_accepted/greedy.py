from itertools import accumulate

input()
records = sorted(set(accumulate(map(int, input().split()), max)))
print(len(records))
print(*records)
