#!/usr/bin/env bash
# all.sh [SECTION...]: builds the benchmarks, and prints the tables of docs/performance.md. That page names the
# peers to install. Sections that need the sample data find it through KARAT_TEST_DATA.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly sections=(drawing lanes server interfaces comparing png svg scan cells checking json python cpp)
readonly build=build/release bin=build/release/bin here=tests/bench
scenes=$(mktemp -d)
trap 'rm -r "$scenes"' EXIT
export PYTHONPATH=clients/python/src PYTHONDONTWRITEBYTECODE=1 KARAT_PROGRAM=$PWD/$bin/karat

data() { echo "${KARAT_TEST_DATA:?names the sample data, which this section needs}/$1"; }
scenes_named() { for name in "$@"; do echo "$scenes/$name.pb"; done; }

section_drawing() {
  $bin/render_bench --benchmark_filter='/(cpu|blend2d)/'
  # Apart, and for longer, because a GPU that waits for other cases slows its clocks down.
  $bin/render_bench --benchmark_filter=/gpu/ --benchmark_min_time=0.2
  KARAT_SIMD=avx2 $bin/render_bench --benchmark_filter='^[a-z]+(-flights)?/(cpu|blend2d)/1'
}

section_lanes() {
  mapfile -t chosen < <(scenes_named thumb graph glow scatter blobs map page)
  /usr/bin/python3 $here/lanes.py $bin/karat "${chosen[@]}"
}

section_server() {
  $bin/rate_bench
  $bin/service_bench "$scenes/thumb.pb" "$scenes/glow.pb"
  /usr/bin/python3 $here/http_bench.py $bin/karat "$scenes"/{thumb,graph,glow}.pb
}

section_interfaces() {
  mapfile -t chosen < <(scenes_named thumb graph odd-graph-x10 odd-wide-graph odd-items odd-long-glow map page city10k)
  /usr/bin/python3 $here/interfaces.py $bin/karat "${chosen[@]}" goldens/scenes/neon-graph.json
}

section_comparing() {
  local pairs
  pairs=$(data compare)
  $here/image/compare_bench.sh $bin/karat "${ODIFF:?names the native odiff program}" \
    "$pairs"/large/*.png "$pairs"/odiff/test-page-full-*.png
}

section_png() {
  local pairs
  pairs=$(data compare)
  $bin/png_bench
  $bin/png_bench "$pairs/large/www.cypress.io.png" "$pairs/odiff/test-page-full-chromium-linux.png"
}

section_svg() {
  local drawings
  drawings=$(data svg/drawings)
  $here/svg/svg_bench.sh $build "$drawings"/*.svg
}

section_scan() { $bin/scan_bench --benchmark_repetitions=5 --benchmark_report_aggregates_only; }
section_cells() { $bin/cells_bench; }
section_checking() { $bin/check_bench; }
section_json() { $bin/message_bench; }
section_python() { /usr/bin/python3 $here/python_client.py; }
section_cpp() { $bin/client_bench; }

(($#)) || set -- "${sections[@]}"
for section in "$@"; do
  [[ " ${sections[*]} " == *" $section "* ]] || { echo "The sections are: ${sections[*]}" >&2 && exit 2; }
done
cmake --preset release --log-level=WARNING >&2
cmake --build --preset release --parallel "$(nproc)" >&2
/usr/bin/python3 clients/python/generate.py
$bin/render_bench --write "$scenes"
for section in "$@"; do
  printf '\n## %s\n\n' "$section"
  "section_$section"
done
