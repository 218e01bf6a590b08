#!/usr/bin/env bash
# Packs an installation. Usage: tarball.sh INSTALL_SCRIPT TREE FOLDER_NAME OUTPUT
set -euo pipefail
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"$1" "$2" "$stage/$3" >/dev/null
tar --create --gzip --file="$4" --directory="$stage" --sort=name --mtime=@0 --owner=0 --group=0 \
  --numeric-owner --mode=u+w,go=u-w "$3"
