"""A problem, and a plugin's main loop."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Generic, TypeVar

from assay_sdk import kattis, wire
from assay_sdk.description import Description
from assay_sdk.functions import Functions
from assay_sdk.processes import run_on_large_stack
from assay_sdk.protocol import respond
from assay_sdk.random import Random
from assay_sdk.reader import Reader
from assay_sdk.writer import Writer

Input = TypeVar("Input")

# Under Assay, stdout is the channel, and a plugin may print long before it serves.
if os.environ.pop("ASSAY_HOSTED", None) or kattis.PROGRAM_VARIABLE in os.environ:
    sys.stdout = sys.stderr


class Solver(Generic[Input]):
    """A problem, made of plain functions. It has either `solve` or `interact`.

    `solve` returns an answer of one line, or takes a Writer too. One that is declared `-> float` or
    `-> list[float]` is compared within 1e-6, unless the description has another tolerance.

    `check(input, answer, output)` is for problems with several right answers. An error in `output`,
    or anything unread there, is a wrong answer. An error in `answer` is the judge's failure. An
    error in the program's output ends `interact(input, program, reply)` with a wrong answer. Either
    may be declared `-> float`, and then returns a score from 0 to 1.
    """

    def __init__(
        self,
        description: Description,
        *,
        parse: Callable[[Reader], Input],
        generate: Callable[[Random, Writer], object],
        solve: Callable[[Input], object] | Callable[[Input, Writer], object] | None = None,
        check: Callable[[Input, Reader, Reader], float | None] | None = None,
        interact: Callable[[Input, Reader, Writer], float | None] | None = None,
    ) -> None:
        if (solve is None) == (interact is None):
            raise TypeError("a Solver needs either solve or interact")
        self._functions = Functions(description, parse, generate, solve, check, interact)

    def serve(self) -> None:
        """Answers the server until it hangs up, and then ends the process."""
        program = kattis.PROGRAMS.get(os.environ.get(kattis.PROGRAM_VARIABLE, ""))
        if sys.stdin.isatty() and not program:
            sys.exit("This is an Assay plugin. Try: assay verify PATH_OF_THIS_FILE")
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        # The channel moves to private descriptors, where a stray print or input cannot touch it.
        with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as responses:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)

            def loop() -> None:
                if program:
                    code = program(self._functions, requests, responses)
                    responses.close()
                    os._exit(code)
                while requests.peek(1):
                    response = respond(self._functions, wire.read_delimited(requests))
                    responses.write(wire.delimited(response))
                    responses.flush()

            if hasattr(gc, "freeze"):  # PyPy has none.
                gc.freeze()  # A child's collector would otherwise copy every page.
            run_on_large_stack(self._functions.description.memory_limit_mib, loop)
