"""Programs that other judges have misjudged."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from packages import SUM, SUM_IN_C, kattis, one_test, write

from harness import SOLUTIONS, Server, fails_with, is_running, verdict, wait_until

DICE_IN_C = (SOLUTIONS / "boj-2480/accepted/plain.c").read_text()
JAVA_BODY = """{ public static void main(String[] arguments) {
  java.util.Scanner in = new java.util.Scanner(System.in);
  System.out.println(in.nextInt() + in.nextInt()); } }"""
DOUBLINGS = "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(40))
NODE = """const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
console.log(a + b);"""


def checked_by(**scripts):
    return kattis() | {f"output_validator/{name}": text for name, text in scripts.items()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name, files in {
        "sum": one_test(),
        "small": one_test(mib=32, seconds=3),
        "long-input": one_test("1234567 \n" * 5_600_000, "5600000\n", seconds=5, mib=16),
        "long-answer": one_test(answer="123456789\n" * 20_000),
        "crlf": one_test("ab\r\ncd\r\n", "2 2 0\r\n"),
        "quick": one_test(seconds=0.3),
        "run-script": checked_by(run='test -r "$2" && exit 42'),
        "linked-run": checked_by(
            build='#!/bin/sh\nmkdir bin; echo "exit 42" >bin/v; rm run; ln -s "$PWD/bin/v" run',
            run="exit 43",
        ),
        "failed-build": checked_by(build="echo one; echo two >&2; exit 7"),
        "no-run": checked_by(build="mkdir run"),
    }.items():
        write(folder / "problems" / name, files)
    flags = ["--problems", folder / "problems"]
    server = Server(folder / "data", folder / "log", *flags)
    yield server
    server.stop()


def only_run(submission):
    (test,) = submission.program.tests
    return test.execution


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", SUM_IN_C),
        ("cpp", SUM_IN_C.replace("stdio.h", "bits/stdc++.h")),
        ("java", "public class Main " + JAVA_BODY),
        ("python", SUM),
        ("python", "print(sum(map(int, open(0).read().split())))"),
        ("node", NODE),
    ],
)
def test_each_language_runs_under_a_small_memory_limit(server, language, source):
    judged = server.judge("small", source, language)
    assert verdict(judged) == "ACCEPTED", judged
    run = only_run(judged)
    assert run.WhichOneof("ending") == "exit_code"
    assert run.cpu_time.ToNanoseconds() > 0
    assert run.peak_memory_bytes > 0
    assert judged.program.host


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "c",
            (
                "volatile char a[300 << 20]; int main() { "
                "for (int i = 0; i < sizeof a; i += 999) a[i] = 1; }"
            ),
        ),
        ("cpp", "#include <vector>\nint main() { return std::vector<char>(1ULL << 45).back(); }"),
        (
            "java",
            (
                "class Main { public static void main(String[] a) { "
                "long[] b = new long[40_000_000]; } }"
            ),
        ),
        (
            "java",
            (
                "class Main { public static void main(String[] a) { "
                "new Thread(() -> { long[] b = new long[40_000_000]; }).start(); } }"
            ),
        ),
        ("python", "a = b'x' * (300 << 20)"),
        ("node", "const a = []; for (;;) a.push(Buffer.alloc(1 << 24, 1));"),
    ],
)
def test_too_much_memory_is_not_a_signal(server, language, source):
    judged = server.judge("small", source, language)
    assert verdict(judged) == "MEMORY_LIMIT_EXCEEDED", judged
    assert "memory limit of 32 MiB" in judged.reason


def test_a_stack_that_the_runtime_limits_is_not_the_memory_limit(server):
    judged = server.judge("sum", "/^(a|b)*$/.test('ab'.repeat(5e6));", "node")
    assert verdict(judged) == "RUNTIME_ERROR", judged


def test_a_long_input_is_not_billed_as_memory(server):
    source = """#include <stdio.h>
int main() { int n = 0, c; while ((c = getchar_unlocked()) != EOF) n += c == 10;
  printf("%d", n); }"""
    judged = server.judge("long-input", source)
    assert verdict(judged) == "ACCEPTED", judged
    assert only_run(judged).peak_memory_bytes < 8 << 20


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "c",
            """#include <stdio.h>
int down(int n) { volatile char pad[64]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 3; }
int main() { printf("%d", down(800000)); }""",
        ),
        (
            "java",
            """class Main { static int down(int n) { return n == 0 ? 3 : down(n - 1); }
public static void main(String[] a) { System.out.println(down(500000)); } }""",
        ),
        ("node", "const down = n => n ? down(n - 1) : 3; console.log(down(300000));"),
    ],
)
def test_deep_recursion_within_the_memory_limit(server, language, source):
    judged = server.judge("sum", source, language)
    assert verdict(judged) == "ACCEPTED", judged


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_endless_output_is_stopped_and_the_next_job_runs(server, stream):
    source = (
        f"#include <stdio.h>\nchar a[65536]; int main() {{ "
        f"for (;;) fwrite(a, 1, sizeof a, {stream}); }}"
    )
    assert verdict(server.judge("sum", source)) == "OUTPUT_LIMIT_EXCEEDED"
    assert verdict(server.judge("sum", SUM_IN_C)) == "ACCEPTED"


def test_more_output_than_a_pipe_holds(server):
    assert (
        verdict(server.judge("long-answer", "print('123456789\\n' * 20000)", "python"))
        == "ACCEPTED"
    )


def test_sleeping_is_marked_as_wall_clock(server):
    judged = server.judge("quick", "#include <unistd.h>\nint main() { sleep(100); }")
    assert verdict(judged) == "TIME_LIMIT_EXCEEDED"
    assert only_run(judged).wall_clock_exceeded
    assert "wall clock" in judged.reason


def test_looping_is_marked_as_cpu_time(server):
    judged = server.judge("quick", "int main() { for (volatile int i = 0;; ++i); }")
    assert verdict(judged) == "TIME_LIMIT_EXCEEDED"
    assert not only_run(judged).wall_clock_exceeded
    assert "CPU time limit of 0.3 s" in judged.reason


def burning(seconds):
    return f"""#include <stdio.h>
#include <time.h>
int main() {{ while (clock() < {seconds} * CLOCKS_PER_SEC); puts("3"); }}"""


def test_a_borderline_run_is_repeated_before_it_is_too_slow(serve, tmp_path):
    write(tmp_path / "problems/sum", one_test())
    server = serve("--problems", tmp_path / "problems", "--no-time-scaling")
    judged = server.judge("sum", burning(1.05))
    assert verdict(judged) == "TIME_LIMIT_EXCEEDED"
    assert only_run(judged).reruns >= 2


def test_a_starved_run_is_repeated_and_accepted(serve, tmp_path):
    core = str(min(os.sched_getaffinity(0)))
    write(tmp_path / "problems/quick", one_test(seconds=0.3))
    server = serve("--problems", tmp_path / "problems", wrapper=["taskset", "-c", core])
    assert verdict(server.judge("quick", burning(0.25))) == "ACCEPTED"
    # The program has a cgroup of its own only for accounting, so these compete with it as equals.
    busy = ["taskset", "-c", core, "sh", "-c", "while :; do :; done"]
    rivals = [subprocess.Popen(busy, start_new_session=True) for _ in range(10)]
    try:
        judged = server.judge("quick", burning(0.25))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert verdict(judged) == "ACCEPTED", judged
    assert only_run(judged).reruns > 0


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ("int main() { return 3; }", "code 3"),
        ("int main() { *(volatile int*)0 = 1; }", "signal 11"),
    ],
)
def test_a_crash_names_its_ending(server, source, ending):
    judged = server.judge("sum", source)
    assert verdict(judged) == "RUNTIME_ERROR"
    assert ending in judged.reason
    assert (only_run(judged).exit_code, only_run(judged).signal) in [(3, 0), (0, signal.SIGSEGV)]


def main_of(server):
    """The running program."""
    for pid in server.boxes():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() == "main.out\n":
                return pid
    return None


SLOW_TALKER = """#include <stdio.h>
#include <unistd.h>
int main() { sleep(1); for (int i = 0; i < 20000; ++i) puts("123456789"); }"""


def test_a_server_that_stalls_is_not_the_programs_fault(server):
    name = server.submit("long-answer", SLOW_TALKER).name
    pid = wait_until(lambda: main_of(server))
    server.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: not is_running(pid))
    server.process.send_signal(signal.SIGCONT)
    assert verdict(server.wait(name)) == "ACCEPTED"


def test_a_kill_from_outside_is_not_the_programs_fault(server):
    name = server.submit("long-answer", SLOW_TALKER).name
    os.kill(wait_until(lambda: main_of(server)), signal.SIGKILL)
    assert verdict(server.wait(name)) == "ACCEPTED"


def test_stderr_of_a_failure_is_kept_and_escaped(server):
    judged = server.judge("sum", "import os; os.write(2, b'\\x1b[2J\\xff'); 1 / 0", "python")
    assert "ZeroDivisionError" in only_run(judged).stderr
    assert "\x1b" not in only_run(judged).stderr


@pytest.mark.parametrize(
    ("flags", "source", "limit"),
    [
        (["--compile-seconds", "2"], f"#define A0\n{DOUBLINGS}#if A40 1\n#endif\n", "time"),
        (["--compile-memory-mib", "200"], '#include "/dev/zero"', "memory"),
        ([], 'asm(".fill 400000000, 1, 1"); int main() {}', "disk"),
    ],
    ids=["time", "memory", "disk"],
)
def test_a_compiler_that_uses_too_much(serve, flags, source, limit):
    judged = serve(*flags).judge("boj-2480", source)
    assert verdict(judged) == "COMPILE_ERROR", judged
    assert f"{limit} limit" in judged.reason


def test_thousands_of_errors_give_the_first(server):
    source = "".join(f"int f{i}() {{ return missing{i}; }}\n" for i in range(5000))
    judged = server.judge("sum", source, "cpp")
    assert verdict(judged) == "COMPILE_ERROR"
    assert "missing0" in judged.reason
    assert "missing1" in judged.program.compilation.output
    assert len(judged.program.compilation.output) < 20_000


@pytest.mark.parametrize(
    ("name", "source", "comment"),
    [
        ("풀이.c", SUM_IN_C, "//"),
        ("풀이.py", SUM, "#"),
        ("풀이.java", "class Main " + JAVA_BODY, "//"),
    ],
    ids=["c", "python", "java"],
)
@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
def test_source_as_it_was_saved(server, name, source, comment, encoding):
    saved = f"{comment} 두 수의 합\n{source}".replace("\n", "\r\n").encode(encoding)
    judged = server.judge("sum", saved, "", file_name=name)
    assert verdict(judged) == "ACCEPTED", judged
    assert ("is not UTF-8" in judged.program.compilation.output) == (encoding != "utf-8-sig")


@pytest.mark.parametrize(
    "heading",
    [
        "package boj.bronze; public class Main ",
        "class Helper { void main() {} /* static void main( */ } class Solution ",
        "public class Solution ",
        "package a; interface I {} final class Other ",
    ],
)
def test_java_with_any_class_names(server, heading):
    judged = server.judge("sum", heading + JAVA_BODY, "java")
    assert verdict(judged) == "ACCEPTED", judged


@pytest.mark.parametrize(("language", "source"), [("c", SUM_IN_C), ("python", "if 1:\n  " + SUM)])
def test_source_pasted_with_no_break_spaces(server, language, source):
    judged = server.judge("sum", source.replace(" ", "\u00a0"), language)
    assert verdict(judged) == "ACCEPTED", judged


def test_boj_problems_define_their_macros(server):
    guarded = "#if defined(ONLINE_JUDGE) && defined(BOJ)\n{}\n#endif\n"
    assert verdict(server.judge("boj-2480", guarded.format(DICE_IN_C))) == "ACCEPTED"
    assert verdict(server.judge("sum", guarded.format(SUM_IN_C))) == "COMPILE_ERROR"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", '#include <stdio.h>\nint main() { printf("%d", 2 + ONLINE_JUDGE); }'),
        (
            "java",
            """class Main { public static void main(String[] a) {
  if (Boolean.getBoolean("ONLINE_JUDGE")) System.out.println(3); } }""",
        ),
        ("python", "import os; print(2 + int(os.environ['ONLINE_JUDGE']))"),
        ("node", "if (process.env.ONLINE_JUDGE) console.log(3);"),
    ],
)
def test_every_problem_defines_online_judge(server, language, source):
    judged = server.judge("sum", source, language)
    assert verdict(judged) == "ACCEPTED", judged


def test_python_has_no_cap_on_digits(server):
    judged = server.judge("sum", f"print(int(str({'3' * 5000})) % 10)", "python")
    assert verdict(judged) == "ACCEPTED", judged


@pytest.mark.parametrize(
    ("language", "source", "reason"),
    [
        ("c", "#warning error: no\nint f(); int main() { f(); }", "undefined reference to `f'"),
        (
            "c",
            "char a[3L << 30], b[3L << 30]; int main(int n) { return a[n] + b[n]; }",
            "the static data is too large",
        ),
        ("python", "\nprint 'error: no'", "main.py:2: SyntaxError: "),
        ("node", "\nError: f(;", "main.js:2: SyntaxError: "),
    ],
)
def test_a_compile_errors_reason_is_its_cause(server, language, source, reason):
    judged = server.judge("sum", source, language)
    assert verdict(judged) == "COMPILE_ERROR"
    assert judged.reason.startswith(reason), judged


def test_scripts_build_a_checker(server):
    assert verdict(server.judge("run-script", SUM_IN_C)) == "ACCEPTED"
    assert verdict(server.judge("linked-run", SUM_IN_C)) == "ACCEPTED"
    for problem, cause in [("failed-build", "code 7: one | two"), ("no-run", "no file named run")]:
        assert cause in server.judge(problem, SUM_IN_C).reason


def test_stored_crlf_reaches_programs_as_lf(server):
    source = "print(*map(len, open(0, 'rb').read().split(b'\\n')))"
    assert verdict(server.judge("crlf", source, "python")) == "ACCEPTED"


@pytest.mark.parametrize(
    ("language", "seconds", "mib"),
    [("c", 1, 128), ("java", 3, 272), ("python", 5, 288), ("node", 5, 256)],
)
def test_allowances(server, language, seconds, mib):
    limits = server.judge("boj-2480", "?", language).program.limits
    assert (limits.cpu_time.seconds, limits.memory_bytes >> 20) == (seconds, mib)


def test_the_same_source_is_compiled_once(server):
    source = SUM_IN_C + "// once"
    assert [server.judge("sum", source).program.compilation.cached for _ in "12"] == [False, True]


def test_an_operator_adds_languages_and_a_broken_one_is_not_offered(serve, tmp_path):
    definition = """title: "Shell" extensions: ".sh" tool: "/bin/sh" version: ["/bin/echo", "1"]
      run: ["{tool}", "{main}"] self_test: "read a b; echo $((a %s b))" """
    write(
        tmp_path / "more", {"shell.textproto": definition % "+", "odd.textproto": definition % "-"}
    )
    write(tmp_path / "problems/sum", one_test())
    server = serve("--languages", tmp_path / "more", "--problems", tmp_path / "problems")
    assert verdict(server.judge("sum", "echo 3", "shell")) == "ACCEPTED"
    with fails_with("FAILED_PRECONDITION", "self-test"):
        server.judge("sum", "echo 3", "odd")
