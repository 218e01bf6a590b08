"""Prints how many test cases passed, failed and were skipped, from Bazel's build events."""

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
            tags = {child.tag for child in case}
            if tags & {"failure", "error"}:
                yield "failed"
            else:
                yield "skipped" if "skipped" in tags else "passed"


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
