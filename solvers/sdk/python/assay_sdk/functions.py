"""Calls a plugin's functions on texts."""

import contextlib
import dataclasses
import inspect
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from assay_sdk.conversation import Conversation
from assay_sdk.description import Comparison, Description
from assay_sdk.random import Random
from assay_sdk.reader import Reader, ReadError
from assay_sdk.writer import Writer

_USUAL_TOLERANCE = 1e-6
_FLOATS = re.compile(r"float|[\w.]+\[float(, (float|\.\.\.))*\]")


@dataclass(frozen=True)
class Ruling:
    """The output is right if both errors are empty."""

    judge_error: str = ""
    output_error: str = ""
    score: float | None = None


def _return_type(function: Callable[..., object] | None) -> str:
    """As it is written, whether or not annotations are evaluated."""
    annotation = inspect.signature(function).return_annotation if function else None
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


def _has_tolerance(comparison: Comparison) -> bool:
    return (comparison.absolute_tolerance, comparison.relative_tolerance) != (None, None)


@dataclass
class Functions:
    description: Description
    parse: Callable[[Reader], Any]
    generate: Callable[[Random, Writer], object]
    solve: Callable[..., object] | None
    check: Callable[[Any, Reader, Reader], float | None] | None
    interact: Callable[[Any, Reader, Writer], float | None] | None

    def __post_init__(self) -> None:
        self.gives_scores = _return_type(self.check or self.interact) == "float"
        parameters = inspect.signature(self.solve).parameters.values() if self.solve else ()
        self.solve_takes_writer = sum(one.default is one.empty for one in parameters) == 2
        self.comparison = self.description.comparison
        # No program would print a float with just the reference's digits.
        if _FLOATS.fullmatch(_return_type(self.solve)) and not _has_tolerance(self.comparison):
            self.comparison = dataclasses.replace(
                self.comparison,
                absolute_tolerance=_USUAL_TOLERANCE,
                relative_tolerance=_USUAL_TOLERANCE,
            )

    def parse_whole(self, reader: Reader) -> Any:
        """The result means nothing if the reader has an error afterwards."""
        with contextlib.suppress(ReadError):
            parsed = self.parse(reader)
            reader.finish()
            return parsed
        if not reader.error:
            raise RuntimeError("parse let the error of another reader pass")
        return None

    def answer(self, parsed: Any) -> tuple[bytes, float]:
        """The reference's answer, and its CPU time."""
        assert self.solve is not None
        out = Writer()
        start = time.process_time()
        if self.solve_takes_writer:
            self.solve(parsed, out)
        else:
            out.line(self.solve(parsed))
        seconds = time.process_time() - start
        if out.has_plain_real and not (self.check or _has_tolerance(self.comparison)):
            raise TypeError(
                "solve writes a float, so declare `-> float`, give the comparison a tolerance, "
                "or write a Fixed"
            )
        return out.take(), seconds

    def check_output(self, text: bytes, answer: bytes, output: bytes) -> Ruling:
        assert self.check is not None
        parsed = self.parse_whole(reader := Reader(text))
        if reader.error:
            return Ruling(judge_error="input " + reader.error)
        expected, given = Reader(answer, is_output=True), Reader(output, is_output=True)
        with contextlib.suppress(ReadError):
            score = self.check(parsed, expected, given)
            given.finish()
            if not expected.error:
                return self._accepted(score)
        if given.error and not expected.error:
            return Ruling(output_error=given.error)
        return Ruling(judge_error="answer " + expected.error)

    def talk(self, text: bytes, program: Conversation, reply: Writer) -> Ruling:
        assert self.interact is not None
        parsed = self.parse_whole(reader := Reader(text))
        if reader.error:
            return Ruling(judge_error="input " + reader.error)
        try:
            score = self.interact(parsed, program, reply)
            # A score of 0 is a rejection, which stands whatever the program does next.
            if score != 0:
                program.close_output()
                program.finish()
        except ReadError:
            if not program.error:
                raise
            return Ruling(output_error=program.error)
        return self._accepted(score)

    def _accepted(self, score: object) -> Ruling:
        if score is None and not self.gives_scores:
            return Ruling()
        # Taking `return False` for an acceptance would be a wrong verdict.
        if not self.gives_scores or isinstance(score, bool) or not isinstance(score, int | float):
            raise TypeError(
                f"check or interact returned {score!r}; reject with `require`, and to give a "
                "score, declare `-> float` and always return one"
            )
        return Ruling(score=float(score))
