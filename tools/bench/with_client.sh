#!/usr/bin/env bash
# Usage: with_client.sh PREFIX SCRIPT ARGUMENTS...
# Runs a Python script with the installation's generated client, and gives it the program first.
set -euo pipefail
assay=$(realpath "$1/bin/assay")
script=$(realpath "$2")
PYTHONPATH=$(dirname "$assay")/../share/assay/python
export PYTHONPATH PYTHONDONTWRITEBYTECODE=1
cd "${BUILD_WORKING_DIRECTORY:-.}"
exec python3 "$script" "$assay" "${@:3}"
