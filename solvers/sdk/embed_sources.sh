#!/usr/bin/env bash
# Prints assembly that keeps files in a program, for `assay package`. At SYMBOL are the name and the
# text of each, every one ended by a NUL, and then an empty name.
# Usage: embed_sources.sh SYMBOL FILE...
set -euo pipefail
printf '.section .note.GNU-stack,"",@progbits\n.section .rodata\n.globl %s\n%s:\n' "$1" "$1"
shift
for file; do
  # A checksum makes a changed file change this text, which is all that build caches look at.
  printf '# %s\n.asciz "%s"\n.incbin "%s"\n.byte 0\n' "$(cksum <"$file")" "${file##*/}" "$file"
done
printf '.byte 0\n'
