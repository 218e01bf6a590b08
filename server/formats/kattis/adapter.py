"""Runs a validator, checker or interactor of testlib, CMS or older Kattis in a Kattis package.

adapter.json names the programs, each of which has been built in the folder of its role.

As an input validator, it calls the validator once for each argument `call:`, with the arguments
that follow it. `skip:` stands for no call.

As an output validator it takes, after the checker's own arguments, `full=N` for the points that a
checker gives a perfect output. A last argument `scores` has it write score_multiplier.txt, and
`usual=N` score.txt, with N where the checker gives no score.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

ACCEPTED, REJECTED = 42, 43
# For points where no maximum is known: they are never a full result.
UNKNOWN_SHARE = 0.5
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


def attribute(report: str, name: str) -> "str | None":
    # A parser would stumble over messages in another encoding than the declared one.
    found = re.search(rf"""^(?:<\?[^>]*>)?\s*<result\b[^>]*\b{name}\s*=\s*["']([^"']*)""", report)
    return found[1] if found else None


def testlib_points(code: int, errors: str, report: str, is_xml: bool) -> "str | None":
    if is_xml:
        return attribute(report, "points") or attribute(report, "pctype")
    if code == 7:
        found = re.match(r"points (\S+)", "points " + report if report else errors)
    else:
        # _pc(N) exits with N, or in some builds with 50 more.
        found = re.match(r"partially correct \((\d+)\)", errors)
        found = found if found and (code - int(found[1])) % 256 in (0, 50) else None
    return found[1] if found else None


def died_of_exception(code: int, errors: str, output: Path) -> bool:
    """Python and Java then exit with 1, as for a wrong answer. A message may quote the output."""
    found = re.search(
        r'^(Traceback) \(most recent call last\):$|^(Exception) in thread "', errors, re.M
    )
    if code != 1 or not found:
        return False
    return (found[1] or found[2]).lower().encode() not in output.read_bytes().lower()


def share_of(points: float, full: "float | None") -> float:
    if points <= 0:
        return 0
    if full is None:
        return UNKNOWN_SHARE
    # Old versions of testlib keep points in a float.
    if full > 0 and points > full * (1 + 1e-7):
        fail(f"{points} points, of {full}")
    return 1 if points >= full * (1 - 1e-7) else points / full


def run_testlib(
    role: str, files: list[Path], more: list[str], full: "float | None"
) -> tuple[float, str]:
    """The share that the output earns, and the message. `files` are input, output and answer."""
    program, report_file = SETTINGS[role], files[1].with_name(f"{role}.report")
    arguments: list[Any] = list(files)
    if program["reports_xml"] or program["reports_text"]:
        arguments += [report_file, *["-appes"] * program["reports_xml"]]
    ended = run(role, arguments + more * program["takes_group"])
    code, errors = ended.returncode, ended.stderr.decode(errors="replace")
    report = report_file.read_bytes().decode(errors="replace") if report_file.exists() else ""
    is_xml = program["reports_xml"] and report_file.exists()
    message = re.sub("<[^>]*>", "", report) if is_xml else report or errors
    if points := testlib_points(code, errors, report, is_xml):
        return share_of(float(points), full), message
    if is_xml:
        outcome = attribute(report, "outcome")
        accepts = outcome == "accepted" and code == 0
        rejects = outcome in ("wrong-answer", "presentation-error", "unexpected-eof")
    else:
        accepts = code == 0
        rejects = code in (1, 2, 4, 8) and not died_of_exception(code, errors, files[1])
    return (float(accepts), message) if accepts or rejects else fail(message)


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


def judge(
    given: Path, answer: Path, more: list[str], full: "float | None", work: Path
) -> tuple[float, str]:
    output, result = work / "output", (1.0, "")
    if "interactor" in SETTINGS:
        output.touch()
        result = run_testlib("interactor", [given, output, answer], [], full)
        if result[0] == 0 or "checker" not in SETTINGS:
            return result
    save(output.read_bytes() if "interactor" in SETTINGS else sys.stdin.buffer.read(), output)
    answer = save(answer.read_bytes(), work / "answer")
    if SETTINGS["is_cms"]:
        return run_cms([given, answer, output])
    checked = run_testlib("checker", [given, output, answer], more, full)
    return result if checked[0] == 1 else checked


def take_number(file: Path) -> "str | None":
    text = file.read_text(encoding="utf-8") if file.exists() else None
    file.unlink(missing_ok=True)
    return text


def run_kattis(files: list[Path], more: list[str], stated: dict[str, float]) -> float:
    """The share that the output earns. It leaves score.txt only where that is allowed."""
    feedback = files[2]
    ended = run("kattis", [*files[:2], f"{feedback}/", *more])
    sys.stderr.buffer.write(ended.stderr)
    score = take_number(feedback / "score.txt")
    multiplier = take_number(feedback / "score_multiplier.txt")
    if ended.returncode != ACCEPTED:
        return 0 if ended.returncode == REJECTED else fail(f"exit code {ended.returncode}")
    if "usual" in stated:
        (feedback / "score.txt").write_text(score or f"{stated['usual']}\n")
    elif stated.get("full") and (score or multiplier):
        return float(multiplier) if multiplier else share_of(float(score or 0), stated["full"])
    return 1


def validate_output(arguments: list[str]) -> int:
    given, answer, feedback = (Path(path).resolve() for path in arguments[:3])
    own = [word for word in arguments[3:] if re.fullmatch("scores|(full|usual)=.*", word)]
    more = [word for word in arguments[3:] if word not in own]
    stated = {key: float(value) for key, _, value in (w.partition("=") for w in own) if value}
    if "kattis" in SETTINGS:
        share = run_kattis([given, answer, feedback], more, stated)
    else:
        full = 100 if SETTINGS["points_are_percent"] else stated.get("full")
        with tempfile.TemporaryDirectory(dir=feedback) as work:
            share, message = judge(given, answer, more, full, Path(work))
        (feedback / "judgemessage.txt").write_text(message.strip() + "\n", encoding="utf-8")
    if share == 0 or (share < 1 and not SETTINGS["accepts_partial"]):
        return REJECTED
    if "scores" in own:
        (feedback / "score_multiplier.txt").write_text(f"{share}\n")
    return ACCEPTED


if __name__ == "__main__":
    sys.exit((validate_input if "validator" in SETTINGS else validate_output)(sys.argv[1:]))
