"""Joins a reader and a writer to a running program."""

import os
import re

from assay_sdk.reader import Reader
from assay_sdk.writer import Writer

_MOST_RECEIVED_BYTES = 64 << 20
_SPACE = re.compile(rb"\s")
_NOT_SPACE = re.compile(rb"\S")


class Transcript:
    """The start and the end of an interaction, with a mark on each line for who wrote it."""

    KEPT_BYTES = 4096
    TO_PROGRAM = b"> "
    FROM_PROGRAM = b"< "

    def __init__(self) -> None:
        self._text = bytearray()
        self._mark = b""

    def add(self, mark: bytes, text: bytes | bytearray) -> None:
        if not text:
            return
        if mark != self._mark:
            self._end_line()
            # What separates the program's last value from this one was read only now.
            text = text.lstrip() if mark == self.FROM_PROGRAM else text
        self._mark = mark
        if text and self._is_at_line_start():
            self._text += mark
        self._text += text[:-1].replace(b"\n", b"\n" + mark) + text[-1:]
        if len(self._text) > 5 * self.KEPT_BYTES:
            del self._text[self.KEPT_BYTES : -2 * self.KEPT_BYTES]

    def take(self) -> bytes:
        self._end_line()
        if len(self._text) <= 2 * self.KEPT_BYTES:
            return bytes(self._text)
        start, end = self._text[: self.KEPT_BYTES], self._text[-self.KEPT_BYTES :]
        del end[: end.find(b"\n", 0, self.KEPT_BYTES // 2) + 1]
        return bytes(start.removesuffix(b"\n") + "\n…\n".encode() + end)

    def _is_at_line_start(self) -> bool:
        return not self._text or self._text.endswith(b"\n")

    def _end_line(self) -> None:
        if not self._is_at_line_start():
            self._text += b"\n"


class Conversation(Reader):
    """Reads a program's output. What is written is sent when it has to wait, so nobody flushes."""

    def __init__(self, writer: Writer, from_program: int, to_program: int) -> None:
        self._received = bytearray()
        super().__init__(self._received, is_output=True)
        self.reached_end = False
        self._writer = writer
        self._from_program = from_program
        self._to_program = to_program
        self._unsent = bytearray()
        self._transcript = Transcript()
        self._found = (0, 0)

    def close_output(self) -> None:
        """Sends what is left, and lets the program see the end of its input."""
        self._take_written()
        self._send()
        os.close(self._to_program)

    def take_transcript(self) -> bytes:
        self._take_written()
        return self._transcript.take()

    def _find_token(self, pattern: re.Pattern[bytes]) -> tuple[int, int]:
        # A token is whole once a space follows it. Reading no further keeps a verdict from
        # depending on what the program does afterwards.
        self._take_written()
        if self._found[1] <= self._position:
            start = self._await(_NOT_SPACE, self._position)
            self._found = start, self._await(_SPACE, start)
            heard = self._received[self._position : self._found[1]]
            self._transcript.add(Transcript.FROM_PROGRAM, heard)
            self.require(
                self._found[1] <= _MOST_RECEIVED_BYTES, "the program wrote more than 64 MiB"
            )
        return self._found

    def _await(self, pattern: re.Pattern[bytes], position: int) -> int:
        """Where the pattern is next, or the end of all that will come."""
        while not (found := pattern.search(self._received, position)):
            position = len(self._received)
            if self.reached_end or position > _MOST_RECEIVED_BYTES:
                return position
            self._send()
            self._received += os.read(self._from_program, 1 << 16)
            self.reached_end = len(self._received) == position
        return found.start()

    def _take_written(self) -> None:
        text = self._writer.take()
        self._transcript.add(Transcript.TO_PROGRAM, text)
        self._unsent += text

    def _send(self) -> None:
        while self._unsent:
            del self._unsent[: os.write(self._to_program, self._unsent)]
