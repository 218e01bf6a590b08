#!/usr/bin/env bash
# Usage: run.sh PROGRAM ARGUMENTS... Runs it where `bazel run` was typed, so relative paths work.
set -euo pipefail
program=$(realpath "$1")
cd "${BUILD_WORKING_DIRECTORY:-.}"
exec "$program" "${@:2}"
