input()
runs: list[list[int]] = []
for value in map(int, input().split()):
    runs.append(max((run for run in runs if run[-1] < value), key=len, default=[]) + [value])
longest = max(runs, key=len)
print(len(longest))
print(*longest)
