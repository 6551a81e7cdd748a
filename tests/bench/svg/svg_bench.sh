#!/bin/bash
# Holds Karat's pictures of some drawings to resvg's, then times file to PNG as whole processes beside resvg
# (conda-forge: resvg) and rsvg-convert (Debian: librsvg2-bin).
# Usage: svg_bench.sh BUILD_FOLDER DRAWING...      ROUNDS sets how often the programs take turns.
set -euo pipefail
readonly bin=$1/bin
shift
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

# At whole multiples of a drawing's size. At others resvg rounds a side up, and stretches the picture to fill it.
for zoom in 1 3; do
  mkdir -p "$out/pairs/$zoom"
  for drawing in "$@"; do
    pair=$out/pairs/$zoom/$(basename "$drawing" .svg)
    cp "$drawing" "$pair.svg"
    resvg --zoom "$zoom" "$drawing" "$pair.png"
  done
done
KARAT_SVG_PAIRS=$out/pairs "$bin/svg_test" --gtest_brief=1 --gtest_filter='*PeersPictures' >&2 || status=$?

# Short turns, so that a machine whose speed drifts treats all three alike.
for ((round = 0; round < ${ROUNDS:-5}; ++round)); do
  for size in 256 1600; do
    for drawing in "$@"; do
      hyperfine --shell none --style none --warmup 1 --runs $((size == 256 ? 10 : 2)) \
        --prepare "rm -f '$out/out.png'" --export-json "$out/$round $size $(basename "$drawing").json" \
        "'$bin/karat' render '$drawing' --size ${size}x$size -o '$out/out.png'" \
        "resvg --width $size --height $size '$drawing' '$out/out.png'" \
        "rsvg-convert --keep-aspect-ratio --width $size --height $size '$drawing' -o '$out/out.png'" 2>/dev/null
    done
  done
done
python3 "$(dirname "$0")/ratios.py" "$out"/*.json
exit "${status:-0}"
