"""Readers that note something about an input as `parse` goes through it."""

from assay_sdk.reader import Reader

# A plugin may give each element a name of its own.
_MOST_NAMES = 1000


class CanonicalReader(Reader):
    """Writes out what it reads, with single spaces and only the empty lines that are asked for."""

    def __init__(self, text: bytes) -> None:
        super().__init__(text)
        self.canonical = bytearray()
        self._line: list[bytes] = []
        self._has_list = False

    def end_line(self) -> None:
        super().end_line()
        if self._line or self._has_list:
            self.canonical += b" ".join(self._line) + b"\n"
        self._line.clear()
        self._has_list = False

    def _on_list(self) -> None:
        self._has_list = True

    def _next_token(self) -> bytes:
        if token := super()._next_token():
            self._line.append(token)
        return token


class BoundsReader(Reader):
    """Notes, for each name, its widest bounds and its most extreme values."""

    def __init__(self, text: bytes) -> None:
        super().__init__(text)
        # The lower bound, the lowest value, the highest value and the upper bound.
        self.ranges: dict[str, tuple[float, float, float, float]] = {}

    def _on_value(self, name: str, value: float, low: float, high: float) -> None:
        if known := self.ranges.get(name):
            self.ranges[name] = (
                min(known[0], low),
                min(known[1], value),
                max(known[2], value),
                max(known[3], high),
            )
        elif len(self.ranges) < _MOST_NAMES:
            self.ranges[name] = low, value, value, high
