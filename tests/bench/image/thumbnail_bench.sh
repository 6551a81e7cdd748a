#!/bin/sh
# Times whole processes that make a 256 px PNG thumbnail of each picture, beside libvips (Debian: libvips-tools).
# Usage: thumbnail_bench.sh KARAT PICTURE...
set -eu
karat=$1
shift
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
for picture in "$@"; do
  hyperfine --shell none --warmup 1 --runs 10 \
    "'$karat' render '$picture' --size 256x256 -o '$out/karat.png'" \
    "vipsthumbnail '$picture' --size 256x256 -o '$out/vips.png'"
done
