"""Builds an input or an answer."""

import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any


@dataclass(frozen=True)
class Fixed:
    """A real number, written with `decimals` digits after the point."""

    value: float
    decimals: int


def plain_decimal(value: float) -> str:
    """The fewest digits that read back as `value`, without an exponent."""
    return format(Decimal(str(value)), "f").removesuffix(".0")


class Writer:
    """Builds an input or an answer, line by line."""

    def __init__(self) -> None:
        self.has_plain_real = False
        self._lines: list[str] = []

    def line(self, *values: object) -> None:
        """Writes the values with spaces between them.

        A value is an int, a str, a Fixed, a float, which gets all its digits and no exponent, or an
        iterable of values.
        """
        self._lines.append(" ".join(self._words(values)) + "\n")

    def lines(self, rows: Iterable[object]) -> None:
        """Writes each of the rows, such as the edges of a graph, as a line."""
        for row in rows:
            self.line(row)

    def take(self) -> bytes:
        text = "".join(self._lines)
        self._lines.clear()
        return text.encode(errors="surrogateescape")

    def _words(self, values: Iterable[Any]) -> Iterator[str]:
        for value in values:
            if type(value) is int or isinstance(value, str):
                yield str(value)
            elif isinstance(value, Fixed):
                yield f"{value.value:.{value.decimals}f}"
            elif isinstance(value, float) and math.isfinite(value):
                self.has_plain_real = True
                yield plain_decimal(value)
            elif isinstance(value, Iterable) and not isinstance(value, bytes):
                yield from self._words(value)
            elif hasattr(value, "__index__"):
                yield str(operator.index(value))
            else:
                raise TypeError(f"the plugin wrote {value!r}, which is no finite number or string")
