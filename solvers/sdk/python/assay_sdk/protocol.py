"""Answers the requests of solver.proto."""

import time
from collections.abc import Callable
from typing import Any

from assay_sdk import kattis, messages, wire
from assay_sdk.conversation import Conversation
from assay_sdk.describe import describe
from assay_sdk.functions import Functions, Ruling
from assay_sdk.input_readers import BoundsReader, CanonicalReader
from assay_sdk.processes import in_child_process
from assay_sdk.random import Random
from assay_sdk.writer import Writer, plain_decimal

# A reply to many items goes out after this much, so that it meets its deadline and size limit.
_REPLY_BYTES = 1 << 20
_REPLY_SECONDS = 0.1
_MOST_DRAWS = 1_000_000  # More would crowd the input out of the message.
_SPARE_ZEROS = 100
_FROM_PROGRAM, _TO_PROGRAM = 3, 4

Answer = Callable[[Functions, bytes], bytes]


def _last(values: list[Any], default: Any = b"") -> Any:
    return values[-1] if values else default


def _solve(functions: Functions, text: bytes) -> bytes:
    parsed = functions.parse_whole(reader := CanonicalReader(text))
    if reader.error:
        return messages.SOLUTION.encode(invalid_input=reader.error)
    canonical = None if reader.canonical == text else bytes(reader.canonical)
    if functions.interact:
        return messages.SOLUTION.encode(answer=b"", canonical_input=canonical)
    answer, seconds = functions.answer(parsed)
    return messages.SOLUTION.encode(
        answer=answer, solve_time=messages.duration(seconds), canonical_input=canonical
    )


def _hash(name: bytes) -> int:
    """FNV-1a, so that tests that differ only in name differ."""
    value = 0xCBF29CE484222325
    for byte in name:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def _generate(functions: Functions, request: bytes) -> bytes:
    fields = messages.GENERATE.decode(request)
    seed, size, out = _last(fields["seed"], 0), _last(fields["size"], 0), Writer()
    if name := _last(fields["test"]):
        makers = {test.name: test.make for test in functions.description.tests if test.make}
        makers[name.decode()](Random(seed + _hash(name), size), out)
        return messages.GENERATED.encode(input=out.take())
    replay = wire.read_varints(b"".join(messages.DRAWS.decode(_last(fields["replay"]))["values"]))
    # A generator that retries would never end on zeros alone, so chance takes over after these.
    if fields["replay"]:
        replay += [0] * (len(replay) + _SPARE_ZEROS)
    log: list[int] | None = [] if _last(fields["record"]) else None
    functions.generate(Random(seed, size, replay=replay, log=log), out)
    draws = None
    if log is not None and len(log) <= _MOST_DRAWS:
        draws = messages.DRAWS.encode(values=b"".join(map(wire.varint, log)))
    return messages.GENERATED.encode(input=out.take(), draws=draws)


def _ruling(ruling: Ruling, start: float) -> bytes:
    outcome = messages.WRONG_ANSWER if ruling.output_error else messages.ACCEPTED
    return messages.RULING.encode(
        outcome=messages.JUDGE_FAILURE if ruling.judge_error else outcome,
        reason=ruling.judge_error + ruling.output_error,
        check_time=messages.duration(time.process_time() - start),
        score=ruling.score,
    )


def _check(functions: Functions, case: bytes) -> bytes:
    start = time.process_time()
    fields = messages.CASE.decode(case)
    texts = (_last(fields[name]) for name in ("input", "answer", "output"))
    return _ruling(functions.check_output(*texts), start)


def _bound(name: str, is_upper: bool, bound: float, extreme: float) -> bytes:
    return messages.BOUND.encode(
        name=name, is_upper=is_upper, value=plain_decimal(bound), reached=extreme == bound
    )


def _inspect(functions: Functions, request: bytes) -> bytes:
    reader = BoundsReader(_last(messages.INSPECT.decode(request)["input"]))
    parsed = functions.parse_whole(reader)
    if reader.error:
        return messages.INSPECTION.encode(invalid_input=reader.error)
    bounds = []
    for name, (low, lowest, highest, high) in sorted(reader.ranges.items()):
        bounds += [_bound(name, False, low, lowest), _bound(name, True, high, highest)]
    subtasks = [
        position
        for position, subtask in enumerate(functions.description.subtasks)
        if subtask.includes is None or subtask.includes(parsed)
    ]
    return messages.INSPECTION.encode(subtasks=subtasks, bounds=bounds)


def _interact(functions: Functions, request: bytes) -> bytes:
    start = time.process_time()
    program = Conversation(reply := Writer(), _FROM_PROGRAM, _TO_PROGRAM)
    ruling = functions.talk(_last(messages.INTERACT.decode(request)["input"]), program, reply)
    return messages.INTERACTION.encode(
        result=_ruling(ruling, start),
        reached_end=program.reached_end,
        transcript=program.take_transcript(),
    )


def _sources(functions: Functions) -> bytes:
    def files(program: str, exists: object) -> list[bytes]:
        found = kattis.files_of(program) if exists else {}
        return [messages.FILES_ENTRY.encode(key=name, value=text) for name, text in found.items()]

    return messages.SOURCES.encode(
        input_validator=files("input_validator", True),
        output_validator=files("output_validator", functions.check or functions.interact),
        solution=files("solution", functions.solve),
        own_file=kattis.OWN_FILE,
    )


def _from_fresh_state(answer: Answer, functions: Functions, item: bytes) -> bytes:
    if functions.description.stateless:
        return answer(functions, item)
    return in_child_process(lambda: answer(functions, item))


def _answer_some(answer: Answer, functions: Functions, items: list[bytes]) -> list[bytes]:
    end = time.monotonic() + _REPLY_SECONDS
    results, size = [], 0
    for item in items:
        results.append(_from_fresh_state(answer, functions, item))
        size += len(results[-1])
        if size >= _REPLY_BYTES or time.monotonic() >= end:
            break
    return results


def respond(functions: Functions, request: bytes) -> bytes:
    """Unless the plugin is stateless, each item of the request gets a child process."""
    fields = messages.REQUEST.decode(request)
    request_id = _last(fields.pop("id"), 0)
    kind, body = next(((name, found[-1]) for name, found in fields.items() if found), ("", b""))
    reply: wire.Value
    if kind == "describe":
        reply = describe(functions)
    elif kind == "solve":
        results = _answer_some(_solve, functions, messages.SOLVE.decode(body)["inputs"])
        reply = messages.SOLUTIONS.encode(results=results)
    elif kind == "generate":
        reply = _from_fresh_state(_generate, functions, body)
    elif kind == "check" and functions.check:
        results = _answer_some(_check, functions, messages.CHECK.decode(body)["cases"])
        reply = messages.RULINGS.encode(results=results)
    elif kind == "inspect":
        reply = _from_fresh_state(_inspect, functions, body)
    elif kind == "interact" and functions.interact:
        reply = _interact(functions, body)
    elif kind == "sources":
        reply = _sources(functions)
    else:
        kind, reply = "failure", "the plugin does not know this kind of request"
    return messages.RESPONSE.encode(id=request_id, **{kind: reply})
