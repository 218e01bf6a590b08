"""Reads and validates at once. It has the C++ SDK's rules, but counts characters, not bytes."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NoReturn

from assay_sdk.random import Edge

_ANY_TOKEN = re.compile(rb"\s*(\S*)")
_TOKEN_ON_LINE = re.compile(rb"[^\S\n]*(\S*)")
_WHOLE = re.compile(rb"0|-?[1-9][0-9]*")
_DECIMAL = re.compile(rb"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_PLAIN = re.compile(rb"(?:\+|-(?=.*[1-9]))?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_SHOWN_BYTES = 32


class ReadError(Exception):
    """The text is not as the reader was told. Let it pass: the SDK catches it."""


def _text(token: bytes) -> str:
    return token.decode(errors="surrogateescape")


def _show(token: bytes) -> str:
    shown = token[:_SHOWN_BYTES].decode(errors="backslashreplace")
    shown += "…" if len(token) > _SHOWN_BYTES else ""
    return shown if _WHOLE.fullmatch(token) else f'"{shown}"'


class _Components:
    """Disjoint sets of the vertices from 0 or 1 to `last`."""

    def __init__(self, last: int) -> None:
        self._parents = list(range(last + 1))

    def join(self, edge: Edge) -> bool:
        """Returns whether the ends were apart."""
        first, second = self._find(edge[0]), self._find(edge[1])
        self._parents[first] = second
        return first != second

    def _find(self, vertex: int) -> int:
        parents = self._parents
        while parents[vertex] != vertex:
            parents[vertex] = parents[parents[vertex]]
            vertex = parents[vertex]
        return vertex


class Reader:
    """Every read has a name and bounds, both ends included. The first error raises ReadError.

    Extra spaces, tabs and blank lines never matter. Programs get an input without them: its values
    have one space between them, and its lines end where `parse` ends them. In an input, only
    `end_line` moves to the next line. In an output, any whitespace separates values.
    """

    def __init__(self, text: bytes | bytearray, *, is_output: bool = False) -> None:
        self.error = ""
        self._text = text
        self._is_output = is_output
        self._position = 0
        self._token_start = 0
        self._at_line_start = True

    def integer(self, name: str, low: int, high: int) -> int:
        """Whole numbers have no "+" and no leading zeros."""
        value = self._number(name, low, high)
        self._on_value(name, value, low, high)
        return value

    def integers(self, name: str, count: int, low: int, high: int) -> list[int]:
        """A line with no values but a list of none is an empty line."""
        self._on_list()
        return [self.integer(name, low, high) for _ in range(count)]

    def real(
        self,
        name: str,
        low: float,
        high: float,
        decimals: int | None = None,
        max_decimals: int | None = None,
    ) -> float:
        """In any decimal notation, or with `decimals` in plain. An output's may start with "+"."""
        token = self._next_token()
        is_decimal = _DECIMAL.fullmatch(token) and (self._is_output or token[:1] != b"+")
        value = float(token) if is_decimal else math.nan
        if not (math.isfinite(value) and low <= value <= high):
            self._reject_number(name, token, f"a number from {low:g} to {high:g}")
        if decimals is not None:
            most = decimals if max_decimals is None else max_decimals
            plain = _PLAIN.fullmatch(token)
            if not plain or not decimals <= len(plain[1] or b"") <= most:
                count = decimals if decimals == most else f"{decimals} to {most}"
                self._reject(name, token, f"a plain number with {count} decimals")
        self._on_value(name, value, low, high)
        return value

    def word(self, name: str, min_length: int, max_length: int, alphabet: str = "") -> str:
        """An empty `alphabet` allows anything."""
        token = self._next_token()
        word = _text(token)
        if not min_length <= len(word) <= max_length or (alphabet and word.strip(alphabet)):
            letters = f" out of {alphabet}" if alphabet else ""
            self._reject(name, token, f"{min_length} to {max_length} characters{letters}")
        self._on_value(f"the length of {name}", len(word), min_length, max_length)
        return word

    def one_of(self, name: str, words: Sequence[str]) -> str:
        token = self._next_token()
        if _text(token) not in list(words):
            self._reject(name, token, "one of " + ", ".join(words))
        return _text(token)

    def permutation(self, name: str, count: int, first: int = 1) -> list[int]:
        """The numbers from `first` on, each once."""
        self._on_list()
        seen: dict[int, None] = {}
        for _ in range(count):
            value = self._number(name, first, first + count - 1)
            if value in seen:
                self._fail(f"{name} is {value} for a second time")
            seen[value] = None
        return list(seen)

    def tree(
        self,
        vertices: int,
        *,
        from_zero: bool = False,
        rest_of_line: Callable[[], object] | None = None,
    ) -> list[Edge]:
        """Reads each edge from a line of its own. `rest_of_line` reads a weight, or such."""
        components = _Components(vertices)
        edges = []
        self.end_line()
        for _ in range(vertices - 1):
            edge = self._edge_line(vertices, from_zero, rest_of_line)
            if not components.join(edge):
                self._fail(f"the edge {edge[0]} {edge[1]} closes a cycle")
            self.end_line()
            edges.append(edge)
        return edges

    def graph(
        self,
        vertices: int,
        edges: int,
        *,
        from_zero: bool = False,
        directed: bool = False,
        connected: bool = False,
        rest_of_line: Callable[[], object] | None = None,
    ) -> list[Edge]:
        """Like `tree`, with no loop and no edge twice. `connected` pays no heed to directions."""
        components = _Components(vertices if connected else 0)
        parts = vertices
        read: dict[Edge, None] = {}
        self.end_line()
        for _ in range(edges):
            u, v = edge = self._edge_line(vertices, from_zero, rest_of_line)
            if edge in read or (not directed and (v, u) in read):
                self._fail(f"the edge {u} {v} is there already")
            read[edge] = None
            parts -= connected and components.join(edge)
            self.end_line()
        self.require(not connected or parts <= 1, "the graph is not connected")
        return list(read)

    def end_line(self) -> None:
        """Expects nothing more on this line. The last needs no call, and a second does nothing."""
        if not self._is_output and not self._at_line_start:
            self._reject_extra("the end of the line")
        self._at_line_start = True

    def empty_line(self) -> None:
        """Ends the line, and says that programs get an empty one here. An input need not."""
        self.end_line()
        self._on_list()
        self.end_line()

    def at_end(self) -> bool:
        """Whether only whitespace is left."""
        start, end = self._find_token(_ANY_TOKEN)
        return start == end

    def require(self, condition: object, complaint: str) -> None:
        """For any other rule. The error points at the last value read."""
        if not condition:
            self._fail(complaint)

    def finish(self) -> None:
        """Expects nothing more at all. The SDK calls this."""
        self.end_line()
        self._reject_extra("the end of the file")

    def _on_value(self, name: str, value: float, low: float, high: float) -> None:
        """For subclasses."""

    def _on_list(self) -> None:
        """For subclasses: the line has a list on it, which may be empty."""

    def _find_token(self, pattern: re.Pattern[bytes]) -> tuple[int, int]:
        found = pattern.match(self._text, self._position)
        assert found is not None  # Both patterns match an empty text.
        return found.span(1)

    def _next_token(self) -> bytes:
        if self.error:  # The plugin has caught it.
            raise ReadError(self.error)
        crosses_lines = self._at_line_start or self._is_output
        start, end = self._find_token(_ANY_TOKEN if crosses_lines else _TOKEN_ON_LINE)
        self._token_start, self._position, self._at_line_start = start, end, False
        return bytes(self._text[start:end])

    def _number(self, name: str, low: int, high: int) -> int:
        token = self._next_token()
        if not _WHOLE.fullmatch(token):
            self._reject_number(name, token, f"a whole number from {low} to {high}")
        # Converting takes quadratic time, so a number that is plainly too long is not converted.
        is_short = len(token) <= 20 or len(token) <= max(len(str(low)), len(str(high)))
        if not is_short or not low <= (value := int(token)) <= high:
            self._reject(name, token, f"{low} to {high}")
        return value

    def _edge_line(
        self, vertices: int, from_zero: bool, rest_of_line: Callable[[], object] | None
    ) -> Edge:
        first, last = (0, vertices - 1) if from_zero else (1, vertices)
        u, v = self._number("vertex", first, last), self._number("vertex", first, last)
        if u == v:
            self._fail(f"the edge {u} {v} is a loop")
        if rest_of_line is not None:
            rest_of_line()
        return u, v

    def _reject(self, name: str, token: bytes, expected: str) -> NoReturn:
        if token:
            self._fail(f"{name} is {_show(token)}, expected {expected}")
        cause = "the file ends early" if self.at_end() else "the line ends early"
        if not self._text.strip():
            cause = "the file is empty"
        self._fail(f"{name} is missing ({cause}), expected {expected}")

    def _reject_number(self, name: str, token: bytes, expected: str) -> NoReturn:
        if b"\0" in token:
            expected += "; the file may be UTF-16 without a byte-order mark, so save it as UTF-8"
        elif token and not re.search(rb"[0-9]", token):
            if not self._text[: self._token_start].strip():
                expected += "; remove any title line"
        elif b"," in token or b";" in token:
            expected += "; separate values with spaces, and use no commas or semicolons"
        self._reject(name, token, expected)

    def _reject_extra(self, expected: str) -> None:
        last_value = self._token_start
        if token := self._next_token():
            self._fail(f"extra value {_show(token)}, expected {expected}")
        self._token_start = last_value

    def _fail(self, complaint: str) -> NoReturn:
        before = self._text[: self._token_start]
        line = before.count(b"\n") + 1
        column = len(before[before.rfind(b"\n") + 1 :].decode(errors="replace")) + 1
        self.error = self.error or f"line {line}, column {column}: {complaint}"
        raise ReadError(self.error)
