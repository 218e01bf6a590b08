"""A generator's only source of chance. Every draw is the same as in the C++ SDK."""

import enum
import itertools
import math
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import TypeVar

from assay_sdk.writer import Fixed

FULL_SIZE = 100
_MASK = (1 << 64) - 1

Item = TypeVar("Item")
Edge = tuple[int, int]


class Shape(enum.Enum):
    """Of a tree, as seen from vertex 1."""

    PATH = 0
    STAR = 1
    BINARY = 2
    CATERPILLAR = 3  # A path with a leaf on each vertex.
    BROOM = 4  # A path of half the vertices, with a star at its end.
    SHALLOW = 5  # Each vertex hangs from any earlier one, so the depth is near ln n.
    DEEP = 6  # Each hangs from one of the five before it, so the depth is near n / 3.
    ANY = 7  # One of these.


class Random:
    """SplitMix64, with rejection for ranges. Let low draws mean simple inputs.

    For shrinking, `replay` takes the place of chance until it runs out, and each draw is appended
    to `log`. Both count from the low end of a draw's range.
    """

    def __init__(
        self,
        seed: int,
        size: int = FULL_SIZE,
        *,
        replay: Iterable[int] = (),
        log: list[int] | None = None,
    ) -> None:
        self._state = seed & _MASK
        self._size = size
        self._replay = iter(replay)
        self._log = log

    def integer(self, low: int, high: int) -> int:
        """Uniform from `low` to `high`, both included."""
        limit = high - low
        if not 0 <= limit <= _MASK:
            raise ValueError(f"the range {low} to {high} is empty, or has over 2**64 values")
        draw = next(self._replay, None)
        draw = self._up_to(limit) if draw is None else min(draw, limit)
        if self._log is not None:
            self._log.append(draw)
        return low + draw

    def count(self, low: int, high: int) -> int:
        """For how many of something there are: it stays nearer `low` the smaller the size."""
        return self.integer(low, low + (high - low) * self._size**3 // FULL_SIZE**3)

    def one_in(self, chances: int) -> bool:
        return self.integer(1, chances) == chances

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[Item]) -> None:
        for first in range(len(items) - 1):
            chosen = self.integer(first, len(items) - 1)
            items[first], items[chosen] = items[chosen], items[first]

    # The methods below never retry, and draw for one item after another. So with a lower count
    # they give a part of what they gave before, and they shrink well.

    def integers(self, count: int, low: int, high: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def distinct_integers(self, count: int, low: int, high: int) -> list[int]:
        """In any order."""
        if count > max(high - low + 1, 0):
            raise ValueError(f"there are no {count} distinct values from {low} to {high}")
        return list(itertools.islice(self._distinct(low, high), max(count, 0)))

    def permutation(self, count: int, first: int = 1) -> list[int]:
        values: list[int] = []
        for value in range(first, first + count):
            self._insert_anywhere(values, value)
        return values

    def partition(self, total: int, parts: int, least: int = 1) -> list[int]:
        """`parts` numbers of at least `least` that add up to `total`."""
        length = total - parts * (least - 1)
        if not 1 <= parts <= length:
            raise ValueError(f"{total} does not split into {parts} parts of at least {least}")
        cuts = [0, *sorted(self.distinct_integers(parts - 1, 1, length - 1)), length]
        return [end - start + least - 1 for start, end in itertools.pairwise(cuts)]

    def word(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        return "".join(self.pick(alphabet) for _ in range(length))

    def real(self, low: float, high: float, decimals: int) -> Fixed:
        scale = 10.0**decimals
        lowest, highest = round(low * scale), round(high * scale)
        lowest += lowest / scale < low
        highest -= highest / scale > high
        return Fixed(self.integer(lowest, highest) / scale, decimals)

    def parents(self, vertices: int, shape: Shape = Shape.ANY) -> list[int]:
        """Vertices are numbered from 1. These are the parents of 2, 3 and so on, each lower."""
        shape = self._resolve(shape)
        return [self._parent(vertex, vertices, shape) for vertex in range(2, vertices + 1)]

    def tree(self, vertices: int, shape: Shape = Shape.ANY) -> list[Edge]:
        """The edges, their ends and the numbers of all vertices but 1 are shuffled."""
        shape = self._resolve(shape)
        numbers = [1]
        edges: list[Edge] = []
        for vertex in range(2, vertices + 1):
            self._insert_edge(edges, (self._parent(vertex, vertices, shape), vertex))
            self._insert_anywhere(numbers, vertex, fixed=1)
        return [(numbers[u - 1], numbers[v - 1]) for u, v in edges]

    def graph(self, vertices: int, edges: int) -> list[Edge]:
        """With no loop and no edge twice."""
        return self._with_more_edges([], vertices, edges)

    def connected_graph(self, vertices: int, edges: int, shape: Shape = Shape.ANY) -> list[Edge]:
        return self._with_more_edges(self.tree(vertices, shape), vertices, edges)

    def _up_to(self, limit: int) -> int:
        shift = 64 - limit.bit_length()
        while limit > 0:
            bits = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
            bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & _MASK
            bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & _MASK
            if (draw := (bits ^ (bits >> 31)) >> shift) <= limit:
                return draw
        return 0

    def _distinct(self, low: int, high: int) -> Iterator[int]:
        """A Fisher-Yates shuffle of a range that stores only what it has moved."""
        moved: dict[int, int] = {}
        for first in range(low, high + 1):
            chosen = self.integer(first, high)
            yield moved.get(chosen, chosen)
            moved[chosen] = moved.get(first, first)

    def _insert_anywhere(self, items: list[Item], item: Item, fixed: int = 0) -> None:
        items.append(item)
        place = -1 - self.integer(0, len(items) - 1 - fixed)
        items[-1], items[place] = items[place], items[-1]

    def _insert_edge(self, edges: list[Edge], edge: Edge) -> None:
        self._insert_anywhere(edges, (edge[1], edge[0]) if self.one_in(2) else edge)

    def _resolve(self, shape: Shape) -> Shape:
        return Shape(self.integer(0, Shape.ANY.value - 1)) if shape is Shape.ANY else shape

    def _parent(self, vertex: int, vertices: int, shape: Shape) -> int:
        choices = vertex - 1 if shape is Shape.SHALLOW else 5 if shape is Shape.DEEP else 1
        drawn = vertex - self.integer(1, min(choices, vertex - 1))
        match shape:
            case Shape.STAR:
                return 1
            case Shape.BINARY:
                return vertex // 2
            case Shape.CATERPILLAR:
                return vertex - 1 - vertex % 2
            case Shape.BROOM:
                return min(vertex - 1, vertices // 2)
        return drawn

    def _with_more_edges(self, edges: list[Edge], vertices: int, count: int) -> list[Edge]:
        pairs = vertices * (vertices - 1) // 2
        if not len(edges) <= count <= pairs:
            raise ValueError(f"{vertices} vertices have {len(edges)} to {pairs} edges, not {count}")
        given = {(min(edge), max(edge)) for edge in edges}
        indices = self._distinct(0, pairs - 1)
        while len(edges) < count:
            # Pairs are numbered from 0 in the order 1 2, 1 3, 2 3, 1 4 and so on.
            index = next(indices)
            high = (1 + math.isqrt(1 + 8 * index)) // 2
            if (edge := (index - high * (high - 1) // 2 + 1, high + 1)) not in given:
                self._insert_edge(edges, edge)
        return edges
