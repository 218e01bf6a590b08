"""A plugin as the programs of a Kattis package."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from assay_sdk.conversation import Conversation
from assay_sdk.functions import Functions
from assay_sdk.input_readers import CanonicalReader
from assay_sdk.reader import Reader
from assay_sdk.writer import Writer, plain_decimal

OWN_FILE = "assay_plugin.py"
# The variable that tells `Solver.serve` which of PROGRAMS to be.
PROGRAM_VARIABLE = "ASSAY_KATTIS_PROGRAM"

_ACCEPTED, _REJECTED = 42, 43
_MAIN = """import os
import runpy

os.environ["{variable}"] = "{program}"
runpy.run_path(os.path.join(os.path.dirname(__file__), "{own_file}"), run_name="__main__")
"""
# Without it, judges use a PyPy that may be too old for the SDK.
_RUN = b'#!/bin/sh\nexec python3 "$(dirname "$0")/__main__.py" "$@"\n'


def _lines(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines(keepends=True) if line != b"\n"]


def _validate_input(functions: Functions, stdin: BinaryIO, _: BinaryIO) -> int:
    functions.parse_whole(reader := CanonicalReader(text := stdin.read()))
    # Empty lines are left alone, since a generator may write some that `parse` does not know of.
    if not reader.error and _lines(bytes(reader.canonical)) == _lines(text):
        return _ACCEPTED
    print(
        reader.error or "it needs one space between values, and LF after each line", file=sys.stderr
    )
    return _REJECTED


def _validate_output(functions: Functions, stdin: BinaryIO, stdout: BinaryIO) -> int:
    given, answer, feedback = map(Path, sys.argv[1:4])
    if functions.interact:
        program = Conversation(reply := Writer(), stdin.fileno(), os.dup(stdout.fileno()))
        stdout.close()
        ruling = functions.talk(given.read_bytes(), program, reply)
    else:
        ruling = functions.check_output(given.read_bytes(), answer.read_bytes(), stdin.read())
    score = 1.0 if ruling.score is None or abs(ruling.score - 1) <= 1e-9 else ruling.score
    if ruling.judge_error or not 0 <= score <= 1:
        print(ruling.judge_error or f"the score is {score}, expected 0 to 1", file=sys.stderr)
        return 1
    if ruling.output_error or score == 0:
        (feedback / "judgemessage.txt").write_bytes(
            f"{ruling.output_error}\n".encode(errors="replace")
        )
        return _REJECTED
    if sys.argv[-1] == "scores":
        (feedback / "score_multiplier.txt").write_text(plain_decimal(score) + "\n")
    return _ACCEPTED


def _solve(functions: Functions, stdin: BinaryIO, stdout: BinaryIO) -> int:
    parsed = functions.parse_whole(reader := Reader(stdin.read()))
    if reader.error:
        print(reader.error, file=sys.stderr)
        return 1
    stdout.write(functions.answer(parsed)[0])
    return 0


# Each takes the real stdin and stdout, and returns the exit code.
PROGRAMS = {
    "input_validator": _validate_input,
    "output_validator": _validate_output,
    "solution": _solve,
}


def files_of(program: str) -> dict[str, bytes]:
    """One of PROGRAMS, made of the SDK and the plugin that is running."""
    files = {
        f"assay_sdk/{path.name}": path.read_bytes() for path in Path(__file__).parent.glob("*.py")
    }
    main = _MAIN.format(variable=PROGRAM_VARIABLE, program=program, own_file=OWN_FILE)
    files |= {
        "__init__.py": b"",
        "__main__.py": main.encode(),
        OWN_FILE: Path(sys.argv[0]).read_bytes(),
    }
    return files if program == "solution" else files | {"build": b"#!/bin/sh\n", "run": _RUN}
