"""What a plugin says of its problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, Literal, ParamSpec

from assay_sdk.random import FULL_SIZE, Random
from assay_sdk.writer import Writer

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Sample:
    input: str
    answer: str = ""  # Empty in an interactive problem.


@dataclass(frozen=True)
class Test:
    """`input`, or what `make` writes, or else the generator's input for `seed` and `size`."""

    name: str
    input: str | None = None
    seed: int = 0
    size: int = FULL_SIZE
    # It is called when the test is needed, and its seed follows from `name` and `seed`.
    make: Callable[[Random, Writer], object] | None = None

    @staticmethod
    def made_by(
        name: str,
        function: Callable[Concatenate[Random, Writer, Arguments], object],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> "Test":
        return Test(name, make=lambda random, out: function(random, out, *arguments, **keywords))


@dataclass(frozen=True)
class Subtask:
    """Has every test whose parsed input `includes` holds for.

    It gives its points, times the lowest score on any of them.
    """

    name: str
    points: float
    includes: Callable[[Any], object] | None = None


@dataclass(frozen=True)
class Comparison:
    """How outputs are compared when there is no `check`. See docs/comparison.md."""

    mode: Literal["tokens", "lines", "exact"] = "tokens"
    ignore_case: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None


@dataclass(frozen=True)
class Allowance:
    """A limit becomes factor * limit + extra."""

    time_factor: float = 1
    extra_seconds: float = 0
    memory_factor: float = 1
    extra_memory_mib: int = 0


@dataclass(frozen=True)
class Macros:
    """What is defined for contestants' programs. See "Macros" in docs/languages.md."""

    online_judge: bool = True
    others: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Harness:
    """Files to compile with every program in one language. The fields are as in problem.proto."""

    files: Mapping[str, str]
    example: str
    entry_point: str = ""
    solution_file: str = ""
    public_files: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Description:
    title: str = ""
    summary: str = ""
    time_limit_seconds: float = 1
    memory_limit_mib: int = 256
    comparison: Comparison = Comparison()
    samples: Sequence[Sample] = ()
    # The samples are tests too, and come first.
    tests: Sequence[Test] = ()
    subtasks: Sequence[Subtask] = ()
    # By a language's id. The reference has the one for "python".
    allowances: Mapping[str, Allowance] = field(default_factory=dict)
    macros: Macros = Macros()
    # A promise that no function leaves anything behind in a global, a cache or a default argument.
    # One process then takes input after input, which is far quicker. `verify` checks it.
    stateless: bool = False
    # By a language's id. With any, contestants may use only those languages.
    harnesses: Mapping[str, Harness] = field(default_factory=dict)
    # Files of the working folder that take the place of stdin and stdout.
    input_file: str = ""
    output_file: str = ""
    # A submission is a file of answers for each test.
    output_only: bool = False
