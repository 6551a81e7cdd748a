#!/usr/bin/env bash
# all.sh [SECTION...]: builds the benchmarks, and prints the tables of docs/performance.md. That page names the
# peers to install. Sections that need the sample data find it through KARAT_TEST_DATA. BENCH_BUILD may name a build
# that was made elsewhere.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly sections=(drawing awkward avx2 cores gpu lanes interfaces start comparing png thumbnails svg scan grpc http rates
  load checking report json cells clients)
readonly bin=${BENCH_BUILD:-build/release}/bin here=tests/bench
scenes=$(mktemp -d)
trap 'rm -r "$scenes"' EXIT
export PYTHONPATH=clients/python/src:tests/support PYTHONDONTWRITEBYTECODE=1
KARAT_PROGRAM=$(realpath -m "$bin/karat")
export KARAT_PROGRAM

data() { echo "${KARAT_TEST_DATA:?names the sample data, which this section needs}/$1"; }
script() { /usr/bin/python3 "$here/$1.py" "${@:2}"; }

beside_blend2d() {
  script table --against cpu blend2d --mean thumb,graph,glow,scatter,blobs --mean map,shapes,curves,page \
    "$bin/render_bench" "--benchmark_filter=$1"
}

section_drawing() { beside_blend2d '^([a-z]+|us-flights.*|city.*)/(cpu|blend2d)/'; }
section_awkward() { beside_blend2d '^odd.*/(cpu|blend2d)/'; }
section_avx2() { KARAT_SIMD=avx2 beside_blend2d '^([a-z]+|us-flights)/(cpu|blend2d)/[12]/'; }
section_cores() { script cores "$bin/karat" "$scenes"/{graph,scatter}.pb; }

# Apart, and for longer, because a GPU that waits for other cases slows its clocks down.
section_gpu() {
  if [[ $("$bin/karat" info --json) != *'"software": false'* ]]; then
    echo "There is no hardware GPU."
    return
  fi
  script table "$bin/render_bench" --benchmark_filter='^([a-z]+|us-flights.*|city.*)/gpu/' --benchmark_min_time=0.2
}

section_lanes() { script lanes "$bin/karat" "$scenes"/{thumb,graph,glow,scatter,blobs,map,page}.pb; }

section_interfaces() {
  script interfaces "$bin/karat" "$scenes"/{thumb,graph,odd-{graph-x10,wide-graph,items,long-glow},map,page,city10k}.pb \
    goldens/scenes/neon-graph.json
}

section_start() { script start "$bin/karat" "$scenes/thumb.pb"; }

section_comparing() {
  local pairs
  pairs=$(data compare)
  $here/image/compare_bench.sh "$bin/karat" "${ODIFF:?names the native odiff program}" \
    "$pairs"/large/*.png "$pairs"/odiff/test-page-full-*.png
}

section_png() {
  local pairs name
  pairs=$(data compare)
  for name in thumb graph glow scatter blobs us-flights page; do
    "$bin/karat" render "$scenes/$name.pb" -o "$scenes/$name.png" >/dev/null
  done
  script table --against encode blend2d_encode "$bin/png_bench" "$scenes"/{thumb,graph,glow,scatter,blobs,us-flights,page}.png \
    "$pairs/large/www.cypress.io.png" "$pairs/odiff/test-page-full-chromium-linux.png"
}

section_thumbnails() { script thumbnails "$bin/karat"; }

section_svg() {
  local drawings
  drawings=$(data svg/drawings)
  script svg "$bin" "$drawings"/*.svg
}

section_scan() { script table "$bin/scan_bench"; }
section_grpc() { script table --row-parts 2 "$bin/service_bench" "$scenes"/{thumb,glow}.pb; }
section_http() { script http_bench "$bin/karat" "$scenes"/{thumb,graph,glow}.pb; }
section_rates() { "$bin/rate_bench"; }
section_load() { "$bin/load_check" --gtest_brief=1; }
section_checking() { script table --row-parts 3 "$bin/check_bench" --benchmark_repetitions=2; }
section_report() { script report "$bin/karat"; }
section_json() { script table --against karat protobuf "$bin/message_bench" --benchmark_repetitions=3; }
section_cells() { script table --row-parts 3 "$bin/cells_bench" --benchmark_filter=-gpu; }

section_clients() {
  script python_client
  echo
  script table --row-parts 4 "$bin/client_bench"
}

(($#)) || set -- "${sections[@]}"
for section in "$@"; do
  [[ " ${sections[*]} " == *" $section "* ]] || { echo "The sections are: ${sections[*]}" >&2 && exit 2; }
done
if [[ -z ${BENCH_BUILD:-} ]]; then
  cmake --preset release --log-level=WARNING >&2
  cmake --build --preset release --parallel "$(nproc)" >&2
  /usr/bin/python3 clients/python/generate.py
fi
"$bin/render_bench" --write "$scenes"
for section in "$@"; do
  printf '\n## %s\n\n' "$section"
  "section_$section"
done
