#!/usr/bin/env bash
# Grades an output, using only reflection. Usage: grpcurl.sh HOST:PORT
set -euo pipefail

# JSON carries bytes as base64.
grpcurl -plaintext -d @ "$1" assay.v1.GraderService/GradeOutput <<EOF
{"problem": "boj-2480", "input": "$(echo 3 3 6 | base64)", "output": "$(echo 1300 | base64)"}
EOF
grpcurl -plaintext -d '{"problem": "boj-2480"}' "$1" assay.v1.GraderService/ListTimings
grpcurl -plaintext "$1" grpc.health.v1.Health/Check
