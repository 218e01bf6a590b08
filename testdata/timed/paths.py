# Dijkstra's algorithm on a random graph.
import heapq
import random

random.seed(1)
count = 25000
edges = [
    [(random.randrange(count), random.randrange(1000)) for _ in range(5)] for _ in range(count)
]
distances = {}
heap = [(0, 0)]
while heap:
    distance, vertex = heapq.heappop(heap)
    if vertex in distances:
        continue
    distances[vertex] = distance
    for other, length in edges[vertex]:
        heapq.heappush(heap, (distance + length, other))
print("done" if len(distances) > count // 2 else "wrong")
