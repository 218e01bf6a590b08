"""The wire format of Protocol Buffers, which is not in Python's standard library."""

import io
import struct
from collections import defaultdict
from typing import IO, Any

_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5
_MASK = (1 << 64) - 1

# A float is a double. A list is a repeated field, and None one that is not set.
Value = int | float | str | bytes | list[Any] | None


def varint(value: int) -> bytes:
    value &= _MASK
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def read_varint(stream: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 64, 7):
        (byte,) = _read(stream, 1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value & _MASK
    raise EOFError("a varint does not end")


def read_varints(packed: bytes) -> list[int]:
    stream = io.BytesIO(packed)
    values = []
    while stream.tell() < len(packed):
        values.append(read_varint(stream))
    return values


def delimited(message: bytes) -> bytes:
    return varint(len(message)) + message


def read_delimited(stream: IO[bytes]) -> bytes:
    """Raises EOFError if the stream ends first."""
    return _read(stream, read_varint(stream))


def _read(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(min(count, 1 << 31))
    if len(data) < count:
        raise EOFError("a message ends early")
    return data


def _encode(number: int, value: Value) -> bytes:
    if value is None:
        return b""
    if isinstance(value, list):
        return b"".join(_encode(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3 | _VARINT) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | _FIXED64) + struct.pack("<d", value)
    data = value.encode(errors="backslashreplace") if isinstance(value, str) else value
    return varint(number << 3 | _BYTES) + delimited(data)


class Message:
    """A type of message, given by the numbers of its fields."""

    def __init__(self, full_name: str, /, **numbers: int) -> None:
        self.full_name = full_name
        self.numbers = numbers

    def encode(self, **fields: Value) -> bytes:
        return b"".join(_encode(self.numbers[name], value) for name, value in fields.items())

    def decode(self, data: bytes) -> dict[str, list[Any]]:
        """Each field's values, in order: an int for a varint, and otherwise bytes."""
        stream = io.BytesIO(data)
        values: dict[int, list[int | bytes]] = defaultdict(list)
        while stream.tell() < len(data):
            number, kind = divmod(read_varint(stream), 8)
            if kind == _VARINT:
                values[number].append(read_varint(stream))
            elif kind == _BYTES:
                values[number].append(read_delimited(stream))
            elif kind in (_FIXED64, _FIXED32):
                values[number].append(_read(stream, 8 if kind == _FIXED64 else 4))
            else:
                raise EOFError(f"a field has the unknown wire type {kind}")
        return {name: values[number] for name, number in self.numbers.items()}
