"""Prints how many test cases passed, failed and were skipped, from Bazel's build events.

It names the failures on stderr.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcomes(result: dict[str, Any]) -> Iterator[str]:
    for output in result.get("testActionOutput", []):
        if output["name"] != "test.xml":
            continue
        for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase"):
            if faults := [child for child in case if child.tag in {"failure", "error"}]:
                message = faults[0].get("message", "")[:500]
                print("FAILED:", case.get("classname"), case.get("name"), message, file=sys.stderr)
                yield "failed"
            else:
                yield "passed" if case.find("skipped") is None else "skipped"


def main() -> None:
    total: Counter[str] = Counter()
    for line in Path(sys.argv[1]).read_text().splitlines():
        if result := json.loads(line).get("testResult"):
            counts = Counter(outcomes(result))
            if result["status"] != "PASSED":  # It may have died after its last case.
                counts["failed"] = max(counts["failed"], 1)
            total += counts
    print(total["passed"], total["failed"], total["skipped"])


if __name__ == "__main__":
    main()
