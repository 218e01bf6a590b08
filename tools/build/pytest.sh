#!/usr/bin/env bash
# Usage: pytest.sh PREFIX TEST_FILE [PYTEST_ARGUMENTS...]
set -euo pipefail
ASSAY_PREFIX=$(dirname "$(realpath "$1/bin/assay")")/..
export ASSAY_PREFIX PYTHONPATH=$ASSAY_PREFIX/share/assay/python PYTHONDONTWRITEBYTECODE=1
exec python3 -m pytest -q -ra -p no:cacheprovider --basetemp="$TEST_TMPDIR/pytest" \
  --junitxml="$XML_OUTPUT_FILE" "${@:2}"
