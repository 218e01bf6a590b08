"""The messages of solver.proto. A test holds the numbers to it."""

from assay_sdk.wire import Message

DURATION = Message("google.protobuf.Duration", seconds=1, nanos=2)
LIMITS = Message("assay.v1.Limits", cpu_time=1, memory_bytes=2)
ALLOWANCE = Message(
    "assay.v1.Allowance", time_factor=1, extra_time=2, memory_factor=3, extra_memory_bytes=4
)
HARNESS = Message(
    "assay.v1.Harness", files=1, entry_point=2, solution_file=3, public_files=4, example=5
)
FILES_ENTRY = Message("assay.v1.Harness.FilesEntry", key=1, value=2)
SAMPLE = Message("assay.v1.Sample", input=1, answer=2)
COMPARISON = Message(
    "assay.v1.Comparison", mode=1, ignore_case=2, absolute_tolerance=3, relative_tolerance=4
)
MODES = {"tokens": 1, "lines": 2, "exact": 3}
DRAWS = Message("assay.v1.Draws", values=1)

_IN = "assay.v1.SolverRequest"
REQUEST = Message(
    _IN, describe=1, solve=2, generate=3, check=4, inspect=5, interact=6, sources=7, id=15
)
SOLVE = Message(f"{_IN}.Solve", inputs=1)
GENERATE = Message(f"{_IN}.Generate", seed=1, size=2, record=3, replay=4, test=5)
CHECK = Message(f"{_IN}.Check", cases=1)
CASE = Message(f"{_IN}.Check.Case", input=1, answer=2, output=3)
INSPECT = Message(f"{_IN}.Inspect", input=1)
INTERACT = Message(f"{_IN}.Interact", input=1)

_OUT = "assay.v1.SolverResponse"
RESPONSE = Message(_OUT, **REQUEST.numbers, failure=14)
DESCRIPTION = Message(
    f"{_OUT}.Describe",
    title=1,
    summary=2,
    limits=3,
    comparison=4,
    checker=5,
    samples=6,
    tests=7,
    allowances=8,
    defines=9,
    omit_online_judge=10,
    subtasks=11,
    gives_scores=12,
    interactive=13,
    inspects=14,
    fresh_state=15,
    reference_language=16,
    harnesses=17,
    input_file=18,
    output_file=19,
    output_only=20,
)
TEST = Message(f"{_OUT}.Describe.Test", name=1, input=2, generate=3)
SUBTASK = Message(f"{_OUT}.Describe.Subtask", name=1, points=2)
ALLOWANCES_ENTRY = Message(f"{_OUT}.Describe.AllowancesEntry", key=1, value=2)
HARNESSES_ENTRY = Message(f"{_OUT}.Describe.HarnessesEntry", key=1, value=2)
SOLUTIONS = Message(f"{_OUT}.Solve", results=1)
SOLUTION = Message(
    f"{_OUT}.Solve.Result", answer=1, invalid_input=2, solve_time=3, canonical_input=4
)
GENERATED = Message(f"{_OUT}.Generate", input=1, draws=2)
RULINGS = Message(f"{_OUT}.Check", results=1)
RULING = Message(f"{_OUT}.Check.Result", outcome=1, reason=2, check_time=3, score=4)
ACCEPTED, WRONG_ANSWER, JUDGE_FAILURE = 1, 2, 3
INSPECTION = Message(f"{_OUT}.Inspect", invalid_input=1, subtasks=2, bounds=3)
BOUND = Message(f"{_OUT}.Inspect.Bound", name=1, is_upper=2, value=3, reached=4)
INTERACTION = Message(f"{_OUT}.Interact", result=1, reached_end=2, transcript=3)
SOURCES = Message(f"{_OUT}.Sources", input_validator=1, output_validator=2, solution=3, own_file=4)


def duration(seconds: float) -> bytes:
    whole, nanos = divmod(round(seconds * 10**9), 10**9)
    return DURATION.encode(seconds=whole, nanos=nanos)
