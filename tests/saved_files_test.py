"""Files as people save them give the result of the clean file, or a message with the cause."""

import pytest

from assay.v1.comparison_pb2 import Comparison
from assay.v1.submission_pb2 import VERDICT_ACCEPTED, VERDICT_WRONG_ANSWER
from harness import fails_with

INPUT = "2\n3 3 6 3\n2 2 6 6\n"
WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "doubled CR": lambda text: text.replace("\n", "\r\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "tabs": lambda text: ("\t" + text.replace(" ", "\t")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_way_of_saving_changes_no_verdict(server, way):
    save = WAYS[way]
    for mode, verdict in [
        (Comparison.MODE_TOKENS, VERDICT_ACCEPTED),
        (Comparison.MODE_LINES, VERDICT_ACCEPTED),
        (Comparison.MODE_EXACT, VERDICT_WRONG_ANSWER),
    ]:
        rules = Comparison(mode=mode)
        right = server.grade("boj-2484", save(INPUT), save("13000\n"), comparison=rules)
        wrong = server.grade("boj-2484", save(INPUT), save("6000\n"), comparison=rules)
        assert (right.verdict, wrong.verdict) == (verdict, VERDICT_WRONG_ANSWER)


def test_an_input_may_come_from_a_web_page(server):
    pasted = INPUT.replace(" ", "\u00a0").encode()
    assert server.grade("boj-2484", pasted, b"13000").verdict == VERDICT_ACCEPTED


def test_an_invalid_input_gets_line_column_and_cause(server):
    for text, message in [
        ("1\n1 2 7 4\n", "line 2, column 5: face is 7, expected 1 to 6"),
        ("2\n1 2 3\n1 2 3 4\n", "line 2, column 6: face is missing"),
        ("2\n1 2 3 4", "line 2, column 8: face is missing (the file ends early)"),
        ("1\n1 2 3 4 5\n", "line 2, column 9: extra value 5"),
        ("1\n1,2,3,4\n", "use no commas"),
        ("예제 입력 1\n1\n1 2 3 4\n", "remove any title line"),
        ("", "line 1, column 1: N is missing (the file is empty)"),
    ]:
        for saved in (text.encode(), WAYS["PowerShell"](text), WAYS["CR"](text)):
            with fails_with("INVALID_ARGUMENT", message):
                server.grade("boj-2484", saved, b"")
