"""The same cases in every language, on real toolchains. tools/conformance runs it.

testdata/conformance/README.md says what the programs do.
"""

import functools
import json
import os
import re
import subprocess
from typing import NamedTuple

import pytest
from google.protobuf.duration_pb2 import Duration

from assay.v1.problem_definition_pb2 import ProblemDefinition
from assay.v1.submission_pb2 import Program
from harness import AS_NOBODY, PREFIX, TESTDATA, Server, verdict

PROGRAMS = TESTDATA / "conformance"
DEFINITIONS = {file.stem: file.read_text() for file in (PREFIX / "share/assay/languages").iterdir()}
LANGUAGES = os.environ["ASSAY_TEST_LANGUAGES"].split() or sorted(
    name for name, text in DEFINITIONS.items() if "jury_only: true" not in text
)
WORDS = "합계 é ✓"
MILLION = [number * 7919 % 1000003 for number in range(10**6)]


class Case(NamedTuple):
    numbers: list
    answer: object
    verdict: str = "ACCEPTED"
    mib: int = 256
    seconds: int = 30


def recursion(depth):
    return functools.reduce(lambda f, n: (31 * f + n) % 1000003, range(depth + 1))


CASES = {
    "right": Case([1, 40, 2], 42),
    "wrong": Case([2, 40, 2], 42, "WRONG_ANSWER"),
    "endless": Case([3, 0], "", "TIME_LIMIT_EXCEEDED", seconds=1),
    "memory_hungry": Case([4, 2000, 2000], 1, "MEMORY_LIMIT_EXCEEDED"),
    "half_of_the_memory": Case([4, 128, 128], 1),
    "garbage": Case([4, 500, 4], 1, mib=64),
    "crashing": Case([5, 7], "", "RUNTIME_ERROR", seconds=2),
    "million_numbers": Case([6, len(MILLION), *MILLION], sum(MILLION)),
    "deep_recursion": Case([7, 100_000], recursion(100_000)),
    "whole_output": Case([8, 100_000], "\n".join(map(str, range(1, 100_001)))),
    "non_ascii_source": Case([9, 0], WORDS),
    "small_limit": Case([1, 40, 2], 42, mib=16, seconds=1),
}

# The cases that a language cannot have. docs/languages.md gives the reasons to users.
NO_CODE = "a text is printed, and neither compiled nor run"
IMPOSSIBLE = {
    ("text", name): NO_CODE
    for name in [
        *CASES.keys() - {"right", "wrong", "whole_output", "non_ascii_source", "small_limit"},
        "uncompilable",
    ]
}
IMPOSSIBLE["bash", "deep_recursion"] = "a call takes time in proportion to its depth"
IMPOSSIBLE["r", "deep_recursion"] = "its own stacks have fixed sizes, which are too small"


def programs_of(language):
    """The name under which its programs are stored."""
    for line in DEFINITIONS[language].splitlines():
        if line.startswith("variant_of:"):
            return line.split('"')[1]
    return "python" if language == "pypy" else language


def source_of(language):
    (file,) = PROGRAMS.glob(programs_of(language) + ".*")
    return file.read_bytes()


@pytest.fixture(scope="module")
def judge(public_folder):
    """Installs the pinned toolchains as the user under test, and then starts a server."""
    wrapper = (
        [*AS_NOBODY, "env", f"HOME={public_folder}"] if os.environ["ASSAY_TEST_NOBODY"] else []
    )
    assay, data = public_folder / "bin/assay", public_folder / "data"
    pinned = set()
    if not os.environ["ASSAY_TEST_HOST_TOOLCHAINS"]:
        command = [*wrapper, assay, "languages", "install", "--json", "--data", data, *LANGUAGES]
        installed = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        assert [language["id"] for language in installed["languages"]] == LANGUAGES
        pinned = {language["id"] for language in installed["languages"] if language.get("pinned")}
    server = Server(data, public_folder / "log", wrapper=wrapper, program=assay)
    host = server.call("GetHost", skip_self_tests=True)
    assert {language.id for language in host.languages if language.pinned} >= pinned

    def run(program, case, options=None):
        """With `options`, it is a recorded run."""
        test = {"input": "".join(f"{n}\n" for n in case.numbers), "answer": str(case.answer)}
        definition = ProblemDefinition(
            limits={"cpu_time": Duration(seconds=case.seconds), "memory_bytes": case.mib << 20},
            tests=[{field: text.encode() for field, text in test.items()}],
        )
        work = {"definition": definition}
        if options:
            data = {
                "input": definition.tests[0].input,
                "expected_output": definition.tests[0].answer,
            }
            work = {"limits": definition.limits, "run": data | {"options": options}}
        queued = server.call("CreateSubmission", program=program, **work)
        return server.start_waiting(queued.name).result()

    yield run
    server.stop()


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    return request.param


def account_of(record):
    errors = [test.execution.stderr[:500] for test in record.program.tests]
    return repr((record.reason, record.program.compilation.output[:500], *errors))


def skip_if_impossible(language, name):
    if (language, name) in IMPOSSIBLE:
        pytest.skip(f"{language}: {IMPOSSIBLE[language, name]}")


@pytest.mark.parametrize("name", CASES)
def test_a_program_gets_its_verdict(judge, language, name):
    skip_if_impossible(language, name)
    case = CASES[name]
    if language == "text":
        source = b"38" if name == "wrong" else str(case.answer).encode()
    else:
        source = source_of(language)
    record = judge(Program(source=source, language=language), case)
    assert verdict(record) == case.verdict, account_of(record)


def test_an_uncompilable_program_is_told_where(judge, language):
    skip_if_impossible(language, "uncompilable")
    # Pascal reads nothing after "end."
    source = source_of(language).removesuffix(b"end.\n") + b"( ] (\n"
    record = judge(Program(source=source, language=language), CASES["right"])
    assert verdict(record) == "COMPILE_ERROR", account_of(record)
    # Some compilers blame the token before, or the end of the file.
    lines = [int(number) for number in re.findall(r"\d+", record.reason)]
    assert any(abs(line - source.count(b"\n")) <= 1 for line in lines), account_of(record)
    assert "/program" not in record.reason


OLD_C = 'f(p) char* p; { if (!p) return; } main() { int* p = 1L; f(p); printf("%d", abs(-42)); }'
# What one language or another has got wrong: a source and its verdict, where 42 is the answer.
PITFALLS = [
    ("bash", "dc -e '6 7*p'", "ACCEPTED"),
    ("c", OLD_C, "ACCEPTED"),
    ("c-clang", OLD_C, "ACCEPTED"),
    ("csharp", "using System.Timers; Timer t = null; System.Console.Write(42);", "ACCEPTED"),
    ("delphi", "var a: integer; begin a := 420000; write(a div 10000) end.", "ACCEPTED"),
    ("fortran", "#define A 42\nprint *, A\nend", "ACCEPTED"),
    ("go", "package library", "COMPILE_ERROR"),
    ("haskell", "import Control.Concurrent\nmain = forkIO undefined >> yield", "RUNTIME_ERROR"),
    ("haskell", 'main = print (read @Int "42")', "ACCEPTED"),
    ("haskell", "module Library where", "COMPILE_ERROR"),
    ("julia", "abspath(PROGRAM_FILE) == (@__FILE__) && isempty(ARGS) && print(42)", "ACCEPTED"),
    ("kotlin", 'fun main() = print("42".toUpperCase())', "ACCEPTED"),
    ("pascal", "function f: byte; begin f := 40; f := f + 2 end; begin write(f) end.", "ACCEPTED"),
    ("pascal", "unit main; interface implementation end.", "COMPILE_ERROR"),
    ("php", "<?php $a = file('/dev/stdin'); echo $a[1] + $a[2];", "ACCEPTED"),
    ("php", "<?php file_put_contents('/dev/stdout', 42);", "ACCEPTED"),
    ("racket", "#lang racket\n(thread-wait (thread (λ () (car (read)))))", "RUNTIME_ERROR"),
    ("rust", '#![crate_type = "lib"]', "COMPILE_ERROR"),
    ("scala", "object A { def main(a: Array[String]) { println(42) } }", "ACCEPTED"),
    (
        "typescript",
        "class A { b = this.a; constructor(public a: number) {} } console.log(new A(42).b)",
        "ACCEPTED",
    ),
    ("typescript", "import { format } from 'util'; console.log(await format(42))", "ACCEPTED"),
    ("typescript", "console.log(`${await 42}`)", "ACCEPTED"),
    (
        "typescript",
        "import { EOL } from 'os'; (async () => require('console').log(await 42, EOL))()",
        "ACCEPTED",
    ),
]


@pytest.mark.parametrize(
    ("name", "source", "expected"), [row for row in PITFALLS if row[0] in LANGUAGES]
)
def test_a_pitfall_of_one_language(judge, name, source, expected):
    record = judge(Program(source=source.encode(), language=name), CASES["right"])
    assert verdict(record) == expected, account_of(record)


# As Judge0's clients have it by default.
PLAIN = {"plain": True, "stack_bytes": 64000 << 10, "processes": 60}
OVERFLOW = 'fn main() { let n = std::env::args().count(); print!("{}", n - 2 + 43) }'
# A source, the arguments for its compiler, and its verdict.
PLAIN_PITFALLS = [
    ("c", OLD_C, [], "ACCEPTED"),
    ("c", OLD_C, ["-Werror"], "COMPILE_ERROR"),
    (
        "cpp",
        '#include <iostream>\nint f(uint64_t) { puts("42"); } int main() { f(1); }',
        [],
        "ACCEPTED",
    ),
    (
        "d",
        "import std.stdio; void main(string[] a) { assert(!a); write(42); }",
        [],
        "RUNTIME_ERROR",
    ),
    (
        "go",
        'package main; import "fmt"; var a = "0"; func main() { fmt.Print(a) }',
        ["-ldflags=-X main.a=42"],
        "ACCEPTED",
    ),
    ("rust", OVERFLOW, [], "RUNTIME_ERROR"),
    ("rust", OVERFLOW, ["-O", "--edition", "2018"], "ACCEPTED"),
    ("rust", 'fn main() { let dyn = 42; print!("{}", dyn) }', [], "ACCEPTED"),
]


def test_a_plain_run(judge, language):
    source = b"42" if language == "text" else source_of(language)
    record = judge(Program(source=source, language=language), CASES["right"], PLAIN)
    assert verdict(record) == "ACCEPTED", account_of(record)


@pytest.mark.parametrize(
    ("name", "source", "arguments", "expected"),
    [row for row in PLAIN_PITFALLS if row[0] in LANGUAGES],
)
def test_a_pitfall_of_a_plain_run(judge, name, source, arguments, expected):
    options = PLAIN | {"compiler_arguments": arguments}
    record = judge(Program(source=source.encode(), language=name), CASES["right"], options)
    assert verdict(record) == expected, account_of(record)


def test_several_files_with_a_non_ascii_entry_point(judge, language):
    folder = PROGRAMS / programs_of(language)
    files = {
        str(file.relative_to(folder)).replace("main.", "풀이."): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file()
    }
    entry = max(name for name in files if "풀이." in name)
    record = judge(Program(files=files, entry_point=entry, language=language), CASES["right"])
    assert verdict(record) == "ACCEPTED", account_of(record)
