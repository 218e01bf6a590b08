"""Runs a validator, checker or interactor of testlib or CMS as a program of a Kattis package.

adapter.json names the programs, each of which has been built in the folder of its role.

As an input validator, it calls the validator once for each argument `call:`, with the arguments that
follow that. `skip:` stands for no call.

As an output validator it takes, after the checker's own arguments, `full=N` for the points that a
checker gives a perfect output, and `scores` to write score_multiplier.txt.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

ACCEPTED, REJECTED = 42, 43
HERE = Path(__file__).resolve().parent
SETTINGS: dict[str, Any] = json.loads((HERE / "adapter.json").read_text(encoding="utf-8"))


def run(role: str, arguments: list[Any], **streams: Any) -> "subprocess.CompletedProcess[bytes]":
    command = [*SETTINGS[role]["command"], *map(str, arguments)]
    # A testlib interactor must outlive a program that has stopped reading.
    return subprocess.run(
        command,
        cwd=HERE / role,
        stderr=subprocess.PIPE,
        restore_signals=False,
        check=False,
        **streams,
    )


def fail(message: str) -> NoReturn:
    sys.exit(f"the jury has failed: {message}")


def validate_input(arguments: list[str]) -> int:
    calls: list[list[str]] = [] if arguments else [[]]
    for argument in arguments:
        if argument == "call:":
            calls.append([])
        elif calls:
            calls[-1].append(argument)
    with tempfile.TemporaryFile() as text:
        text.write(sys.stdin.buffer.read())
        for call in calls:
            text.seek(0)
            ended = run("validator", call, stdin=text)
            sys.stderr.buffer.write(ended.stderr)
            if ended.returncode != 0:
                return REJECTED
    return ACCEPTED


def testlib_points(code: int, errors: str, report: str, is_xml: bool) -> "float | None":
    if is_xml:
        found = re.match(r'[^>]*>\s*<result [^>]*\b(?:points|pctype) = "([^"]+)"', report)
    elif code == 7:
        found = re.match(r"points (\S+)", "points " + report if report else errors)
    else:
        # _pc(N) exits with N, or in some builds with 50 more.
        found = re.match(r"partially correct \((\d+)\)", errors)
        found = found if found and (code - int(found[1])) % 256 in (0, 50) else None
    return float(found[1]) if found else None


def run_testlib(
    role: str, arguments: list[Any], more: list[str], full: float, work: Path
) -> tuple[float, str]:
    """The share that the output earns, and the message."""
    program, report_file = SETTINGS[role], work / f"{role}.report"
    if program["reports_xml"] or program["reports_text"]:
        arguments = [*arguments, report_file, *["-appes"] * program["reports_xml"]]
    ended = run(role, arguments + more * program["takes_group"])
    errors = ended.stderr.decode(errors="replace")
    report = report_file.read_bytes().decode(errors="replace") if report_file.exists() else ""
    message = (
        re.sub("<[^>]*>", "", report) if program["reports_xml"] and report else report or errors
    )
    points = testlib_points(ended.returncode, errors, report, program["reports_xml"])
    if points is None:
        if ended.returncode not in (0, 1, 2, 4, 8):
            fail(message)
        return float(ended.returncode == 0), message
    if full > 0 and points > full * (1 + 1e-7):
        fail(f"{points} points, of {full}")
    # Old versions of testlib keep points in a float.
    return (float(points > 0) if points >= full * (1 - 1e-7) else max(points, 0) / full), message


def run_cms(arguments: list[Path]) -> tuple[float, str]:
    ended = run("checker", arguments, stdout=subprocess.PIPE)
    message = ended.stderr.decode(errors="replace")
    if ended.returncode != 0 or message.lower().startswith("judge failure"):
        fail(message)
    share = float(ended.stdout.split()[0])
    return (min(share, 1), message) if 0 <= share <= 1 + 1e-9 else fail(f"the share is {share}")


def save(text: bytes, path: Path) -> Path:
    text = text.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if SETTINGS["trims_lines"]:
        text = b"\n".join(line.rstrip() for line in text.split(b"\n")).rstrip()
    path.write_bytes(text)
    return path


def judge(given: Path, answer: Path, arguments: list[str], work: Path) -> tuple[float, str]:
    stated = [float(word[5:]) for word in arguments if word.startswith("full=")]
    full = 100 if SETTINGS["points_are_percent"] else next(iter(stated), 0)
    more = [word for word in arguments if word != "scores" and not word.startswith("full=")]
    output, result = work / "output", (1.0, "")
    if "interactor" in SETTINGS:
        output.touch()
        result = run_testlib("interactor", [given, output, answer], [], full, work)
        if result[0] == 0 or "checker" not in SETTINGS:
            return result
    save(output.read_bytes() if "interactor" in SETTINGS else sys.stdin.buffer.read(), output)
    answer = save(answer.read_bytes(), work / "answer")
    if SETTINGS["is_cms"]:
        return run_cms([given, answer, output])
    checked = run_testlib("checker", [given, output, answer], more, full, work)
    return result if checked[0] == 1 else checked


def validate_output(arguments: list[str]) -> int:
    given, answer, feedback = (Path(path).resolve() for path in arguments[:3])
    with tempfile.TemporaryDirectory(dir=feedback) as work:
        share, message = judge(given, answer, arguments[3:], Path(work))
    (feedback / "judgemessage.txt").write_text(message.strip() + "\n", encoding="utf-8")
    if share == 0 or (share < 1 and not SETTINGS["accepts_partial"]):
        return REJECTED
    if arguments[-1] == "scores":
        (feedback / "score_multiplier.txt").write_text(f"{share}\n")
    return ACCEPTED


if __name__ == "__main__":
    sys.exit((validate_input if "validator" in SETTINGS else validate_output)(sys.argv[1:]))
