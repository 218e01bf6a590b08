#!/usr/bin/env bash
# Usage: conformance_test.sh PREFIX PLUGIN [FLAGS...]
exec "$1/bin/assay" --data "$TEST_TMPDIR" verify "${@:2}"
