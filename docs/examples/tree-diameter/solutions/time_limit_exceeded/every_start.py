# Searches from every vertex, which earns the first subtask.
n = int(input())
neighbours: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    neighbours[u].append(v)
    neighbours[v].append(u)


def farthest(start: int) -> int:
    queue = [(start, 0, 0)]
    for vertex, parent, distance in queue:
        for child in neighbours[vertex]:
            if child != parent:
                queue.append((child, vertex, distance + 1))
    return queue[-1][2]


print(max(farthest(start) for start in range(1, n + 1) if len(neighbours[start]) <= 2))
