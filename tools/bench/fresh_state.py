"""What fresh state costs a plugin for each input. Usage: fresh_state.py ASSAY"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from google.protobuf import proto

from assay.v1.solver_pb2 import SolverRequest, SolverResponse

ROUNDS = 7
STARTS = 50
INPUTS = 2000
# In the scaffold, and what makes it stateless.
CLAIMS = {
    "cpp": (".tests = TestPlan()", ".tests = TestPlan(), .stateless = true"),
    "python": ("memory_limit_mib=256,", "memory_limit_mib=256, stateless=True,"),
}


def build(prefix: Path, folder: Path, language: str, stateless: bool) -> Path:
    name = f"{language}-{'stateless' if stateless else 'fresh'}"
    new = [str(prefix / "bin/assay"), "new", name, "--language", language]
    subprocess.run(new, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    (source,) = (folder / name).glob("solver.*")
    if stateless:
        plain, claimed = CLAIMS[language]
        assert plain in source.read_text()
        source.write_text(source.read_text().replace(plain, claimed))
    subprocess.run(["make", "--silent", "-C", folder / name], check=True)
    return folder / name / "plugins" / name


def seconds_to_run(program: Path, requests: Path, replies: Path) -> float:
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, requests, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, replies, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
    ]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, (program,), os.environ, file_actions=streams), 0)
    assert status == 0
    return time.perf_counter() - start


def seconds_for_each(plugin: Path, count: int) -> float:
    """Starts the plugin once for `count` inputs, and checks its answers."""
    requests, replies = plugin.parent.parent / "requests", plugin.parent.parent / "replies"
    with requests.open("wb") as file:
        for number in range(count):
            request = SolverRequest(solve=SolverRequest.Solve(inputs=[b"2\n1 %d\n" % number]))
            proto.serialize_length_prefixed(request, file)  # type: ignore[arg-type]
    seconds = seconds_to_run(plugin, requests, replies)
    with replies.open("rb") as file:
        for number in range(count):
            reply = proto.parse_length_prefixed(SolverResponse, file)  # type: ignore[arg-type]
            assert reply.solve.results[0].answer == b"%d\n" % (number + 1)
    return seconds / count


def main() -> None:
    prefix = Path(sys.argv[1]).parent.parent
    os.environ["PYTHONPATH"] = str(prefix / "share/assay/python-sdk")
    nothing = Path(os.devnull)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        plugins = {
            language: [build(prefix, Path(folder), language, claim) for claim in (False, True)]
            for language in CLAIMS
        }
        os.environ["PATH"] = "/usr/bin"  # The system's Python, and not the build's.
        for language, (fresh, stateless) in plugins.items():
            rounds = [
                (
                    seconds_for_each(fresh, INPUTS) - seconds_for_each(stateless, INPUTS),
                    statistics.mean(seconds_for_each(stateless, 1) for _ in range(STARTS)),
                    statistics.mean(
                        seconds_to_run(Path("/bin/true"), nothing, nothing) for _ in range(STARTS)
                    ),
                )
                for _ in range(ROUNDS)
            ]
            cost, start, bare = (statistics.median(row) * 1e6 for row in zip(*rounds, strict=True))
            print(
                f"{language}: fresh state {cost:.0f} us, starting the plugin {start:.0f} us: "
                f"{cost / start:.3f}x; starting /bin/true {bare:.0f} us: {cost / bare:.2f}x"
            )


if __name__ == "__main__":
    main()
