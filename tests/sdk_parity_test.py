"""The Python SDK against the C++ SDK and against Protocol Buffers, on seeded random requests."""

import io
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import descriptor_pool, proto

from assay.v1.solver_pb2 import Draws, SolverRequest, SolverResponse
from harness import PREFIX

SDK = PREFIX / "share/assay/python-sdk"
sys.path.append(str(SDK))
from assay_sdk import messages, wire  # noqa: E402

TWINS = [Path("solvers/sdk", name).absolute() for name in ("parity_plugin", "parity_plugin.py")]
PIECES = [*"0123456789", *"  \n\n\t\r-+.e,;xa", "77", "\n\n", "9" * 40, "\0", "add", ""]


def replies_of(plugin, requests, redirect="", **environment):
    sent = io.BytesIO()
    for request in requests:
        proto.serialize_length_prefixed(request, sent)
    received = io.BytesIO(
        subprocess.check_output(
            ["sh", "-c", f'exec "$0" {redirect}', plugin],
            input=sent.getvalue(),
            env=os.environ | {"PYTHONPATH": str(SDK)} | environment,
        )
    )
    replies = [proto.parse_length_prefixed(SolverResponse, received) for _ in requests]
    for reply in replies:
        if reply.HasField("describe"):
            reply.describe.ClearField("reference_language")
        for result in reply.solve.results:
            result.ClearField("solve_time")
        for result in [*reply.check.results, *[reply.interact.result] * reply.HasField("interact")]:
            result.ClearField("check_time")
    return replies


def same_replies(requests, **options):
    cpp, python = (replies_of(plugin, requests, **options) for plugin in TWINS)
    for request, expected, reply in zip(requests, cpp, python, strict=True):
        assert reply == expected, request
    return cpp


def mutated(chance, text):
    for _ in range(chance.randrange(3)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice(PIECES).encode() + text[start + chance.randrange(2) :]
    return text


@pytest.fixture(scope="module")
def inputs():
    requests = [
        SolverRequest(id=seed, generate={"seed": seed**7, "size": 1 + seed % 100, "record": True})
        for seed in range(300)
    ]
    return [reply.generate.input for reply in same_replies(requests)]


@pytest.mark.parametrize("environment", [{}, {"ASSAY_PLUGIN_INTERACTIVE": "1"}])
def test_descriptions(environment):
    described, unknown = same_replies([SolverRequest(describe={}), SolverRequest()], **environment)
    assert described.describe.subtasks[0].points == 0.5 and unknown.failure


def test_a_seed_and_a_replay_give_the_same_input(inputs):
    assert len(set(inputs)) == len(inputs)
    chance = random.Random(1)
    replays = [[chance.choice([0, 1, 4, 2**64 - 1]) for _ in range(n)] for n in range(100)]
    requests = [{"size": 100, "record": True, "replay": {"values": draws}} for draws in replays]
    requests.append({"test": "made", "size": 100, "seed": 2**64 - 1})
    assert all(
        r.generate.input for r in same_replies([SolverRequest(generate=r) for r in requests])
    )


def test_the_readers_agree_on_damaged_inputs(inputs):
    chance = random.Random(2)
    texts = [mutated(chance, text) for text in inputs * 15]
    solved = same_replies([SolverRequest(solve={"inputs": [text]}) for text in texts])
    same_replies([SolverRequest(inspect={"input": text}) for text in texts])
    results = [reply.solve.results[0] for reply in solved]
    assert sum(bool(result.invalid_input) for result in results) > 1000
    tidied = [result.canonical_input for result in results if result.canonical_input]
    assert len(tidied) > 50
    again = same_replies([SolverRequest(solve={"inputs": [text]}) for text in tidied + inputs])
    assert all(reply.solve.results[0].ListFields()[-1][0].name == "answer" for reply in again)


def test_checks_agree(inputs):
    chance = random.Random(3)
    cases = [
        {"input": text, "answer": mutated(chance, b"0.5"), "output": mutated(chance, b"+0.25\n")}
        for text in inputs * 3
    ]
    replies = same_replies([SolverRequest(check={"cases": [case]}) for case in cases])
    assert {reply.check.results[0].outcome for reply in replies} == {1, 2, 3}


def test_interactions_agree(inputs, tmp_path):
    chance = random.Random(4)
    said = [mutated(chance, b"? 3\n?  4 \n!\n") for _ in range(25)] + [b"? 1\n" * 30_000 + b"!"]
    said.append(b"? 9\n!\n")
    outcomes = set()
    for text in said:
        (tmp_path / "said").write_bytes(text)
        (reply,) = same_replies(
            [SolverRequest(interact={"input": inputs[0]})],
            redirect=f"3<{tmp_path}/said 4>/dev/null",
            ASSAY_PLUGIN_INTERACTIVE="1",
        )
        outcomes.add((reply.interact.result.outcome, reply.interact.reached_end))
    assert outcomes == {(1, False), (1, True), (2, False), (2, True)}


def test_the_field_numbers_are_those_of_the_protos():
    types = [value for value in vars(messages).values() if isinstance(value, wire.Message)]
    assert len(types) > 20
    for message in types:
        fields = descriptor_pool.Default().FindMessageTypeByName(message.full_name).fields_by_name
        assert message.numbers == {name: fields[name].number for name in message.numbers}


def test_the_decoder_reads_what_protocol_buffers_writes_and_survives_damage():
    chance = random.Random(5)
    for _ in range(3000):
        values = [chance.getrandbits(chance.randrange(65)) for _ in range(chance.randrange(4))]
        data = Draws(values=values).SerializeToString()
        assert wire.read_varints(b"".join(messages.DRAWS.decode(data)["values"])) == values
        damaged = bytes(chance.choice([byte, chance.randrange(256)]) for byte in data)
        try:
            assert set(messages.DRAWS.decode(damaged)) == {"values"}
        except EOFError as error:
            assert str(error).startswith("a ")
