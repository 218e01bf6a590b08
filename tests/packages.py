"""Small problem packages, written where a test needs them."""

import zipfile

from harness import PREFIX

SUM = "print(sum(map(int, input().split())))\n"
SUM_IN_C = """#include <stdio.h>
int main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }
"""
# Waits for SIGUSR1 before it reads its input. See Daemon.paused.
PAUSING_SUM = """#include <signal.h>
#include <unistd.h>
volatile sig_atomic_t may_go;
void go(int number) { may_go = 1; }
""" + SUM_IN_C.replace("long a", "signal(SIGUSR1, go); while (!may_go) usleep(2000); long a")
# Kattis output validators for one number.
CHECKER_IN_C = """#include <stdio.h>
int main(int count, char** v) { long answer, output; fscanf(fopen(v[2], "r"), "%ld", &answer);
  return scanf("%ld", &output) == 1 && output == answer ? 42 : 43; }"""
CHECKER_IN_PYTHON = """import sys
sys.exit(42 if int(input()) == int(open(sys.argv[2]).read()) else 43)"""
DIFFERENCE = "a, b = map(int, input().split())\nprint(a - b)\n"
NEW = "problem_format_version: 2025-09\n"


def write(folder, files):
    """A file whose content is None is left out."""
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files, prefix=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(prefix + name, content)
    return path


def cases(**tests):
    """Kattis tests, where a__b stands for the group a and the name b."""
    files = {}
    for name, (given, answer) in tests.items():
        stem = "data/secret/" + name.replace("__", "/")
        files |= {f"{stem}.in": given, f"{stem}.ans": answer}
    return files


def kattis(settings=NEW + "limits: {time_limit: 2}"):
    """The sum of two numbers."""
    return {
        "problem.yaml": settings,
        "data/sample/1.in": "1 2\n",
        "data/sample/1.ans": "3\n",
        "submissions/accepted/sum.c": SUM_IN_C,
    } | cases(zero=("5 0\n", "5\n"), large=("700 300\n", "1000\n"))


def one_test(given="1 2\n", answer="3\n", seconds=1, mib=128):
    limits = f"limits: {{time_limit: {seconds}, memory: {mib}}}"
    return {"problem.yaml": NEW + limits} | cases(only=(given, answer))


def polygon(tests, assets="", groups="", more_testsets=""):
    """The sum of two numbers, where the command `gen A B` makes a test."""
    return {
        "problem.xml": f"""<problem>
          <names><name language="english" value="Sum"/></names>
          <judging input-file="" output-file="">{more_testsets}<testset name="tests">
            <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
            <test-count>{len(tests)}</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>{"".join(f"<test {test}/>" for test in tests)}</tests><groups>{groups}</groups>
          </testset></judging>
          <files><executables><executable><source path="files/gen.c"/></executable>
            </executables></files>
          <assets>{assets}<solutions>
            <solution tag="main"><source path="solutions/sum.c"/></solution>
          </solutions></assets>
        </problem>""",
        "files/gen.c": (
            '#include <stdio.h>\nint main(int n, char** v) { printf("%s %s\\n", v[1], v[2]); }'
        ),
        "solutions/sum.c": SUM_IN_C,
    }


# The highest of N numbers, in the form of testcase.ac. Its generator makes only large inputs.
HIGHEST = {
    "metadata.yaml": "title: Highest\ntimeLimitMs: 2000\nmemoryLimitMb: 256\n",
    "correct.c": """#include <stdio.h>
int main() { int n, x, top = 0; scanf("%d", &n); while (n--) { scanf("%d", &x);
  if (x > top) top = x; }
  printf("%d\\n", top); }""",
    "generator.c": """#include <stdio.h>
#include <stdlib.h>
int main(int count, char** v) { srand(atoi(v[1])); int n = 20000 + rand() % 1000;
  printf("%d\\n", n);
  while (n--) printf("%d\\n", 1 + rand() % 100000); }""",
    "validator.cpp": """#include <cstdio>
int main() { int n, x; if (scanf("%d", &n) != 1 || n < 1) return 1;
  while (n--) if (scanf("%d", &x) != 1 || x < 1) return fputs("a number is missing", stderr), 1;
  return scanf("%d", &x) == 1; }""",
    "sample_1.in": "2\n4 9\n",
    "sample_1.out": "9\n",
}


def pausing_compiler(folder):
    """Flags for a C whose compiler proper waits for SIGUSR1 if the source has the word PAUSE."""
    script = (
        "case $0 in *cc1) if grep -q PAUSE /program/*.c; then "
        "trap go=1 USR1; until [ $go ]; do sleep 0.01; done; "
        # A second signal must not kill the compiler.
        "trap '' USR1; fi;; esac; exec $0 $@"
    )
    definition = (PREFIX / "share/assay/languages/c.textproto").read_text()
    wrapped = definition.replace('"-pipe"', f'"-wrapper", "/bin/sh,-c,{script}"')
    return "--languages", write(folder, {"c.textproto": wrapped})


def definition(answer=b"1000\n", seconds=2, **fields):
    """The sum of two numbers, with one sample."""
    tests = [
        {"input": b"1 2\n", "answer": b"3\n", "sample": True},
        {"name": "large", "input": b"700 300\n", "answer": answer},
    ]
    limits = {"cpu_time": {"seconds": seconds}, "memory_bytes": 128 << 20}
    return {"limits": limits, "tests": tests} | fields
