#!/usr/bin/env python3
"""Credits the libraries in an installation. Usage: licenses.py ENVIRONMENT PREFIX"""

import json
import shutil
import sys
from pathlib import Path

# Compiled into the program, so they leave no file of their own.
HEADER_LIBRARIES = {"cli11", "libboost-headers", "libhwy", "tomlplusplus"}


def main() -> None:
    environment, prefix = map(Path, sys.argv[1:])
    shipped = {f"lib/{library.name}" for library in (prefix / "lib/assay").iterdir()}
    shipped.add("bin/micromamba")
    target = prefix / "share/assay/licenses"
    target.mkdir()
    lines = ["These are unchanged builds from conda-forge, which has the source of each.\n"]
    for record in sorted((environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if shipped.isdisjoint(package["files"]) and package["name"] not in HEADER_LIBRARIES:
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}")
        texts = Path(package.get("extracted_package_dir", ""), "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, target / package["name"])
        for name in package["files"]:
            if name.startswith("share/licenses/"):
                (target / package["name"]).mkdir(exist_ok=True)
                shutil.copy(environment / name, target / package["name"])
        if not (target / package["name"]).exists():
            lines[-1] += " (its text is with its source)"
    (target / "README").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
