#!/usr/bin/env bash
# Copies the built tree to PREFIX with the libraries that it needs, and makes every reference
# relative, so that the result can be moved and outlives the checkout and the environment.
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: tools/bazel run //:install -- PREFIX" >&2
  exit 2
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -RL "$1/." "$stage"
chmod -R u+w,go+rX "$stage"
find "$stage/share" "$stage/include" -type f -exec chmod a-x {} +
# The manual is no part of the built tree, so that editing it reruns few tests.
mkdir -p "$stage/share/doc/assay"
cp -RL README.md docs "$stage/share/doc/assay"
chmod -R u+w,go+rX "$stage/share/doc"
# Of the files in the checkout that the manual links to, only the protos and languages are installed.
find "$stage/share/doc" -name '*.md' -exec sed -i -E -e 's#\]\(\.\./proto/#](./../../../assay/proto/#g' \
  -e 's#\]\(\.\./server/languages/definitions/#](./../../../assay/languages/#g' \
  -e 's#\[([^]]*)\]\((\.\./[^)]*|LICENSE)\)#\1#g' {} +

environment=$(realpath "$(dirname "$(command -v patchelf)")/..")
libraries=$stage/lib/assay
mapfile -t programs < <(find "$stage/bin" "$stage/lib" "$stage/libexec" -type f)
for program in "${programs[@]}"; do
  patchelf --print-rpath "$program" >/dev/null 2>&1 || continue # It is static.
  ldd "$program" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | while read -r library; do
    if [[ $(realpath "$library") == "$environment"/* && ! -e $libraries/${library##*/} ]]; then
      cp -L "$library" "$libraries"
    fi
  done
  relative=$(realpath --relative-to="$(dirname "$program")" "$libraries")
  patchelf --force-rpath --set-rpath "\$ORIGIN/$relative" "$program"
done

tools/licenses.py "$environment" "$stage"

cd "${BUILD_WORKING_DIRECTORY:-.}"
mkdir -p "$2"
# Replacing files, not writing into them, leaves a running server unharmed.
cp -R --remove-destination "$stage"/* "$2"
echo "Installed $(realpath "$2")/bin/assay"
