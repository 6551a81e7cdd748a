#!/usr/bin/env bash
# Builds the libFuzzer targets with Clang, and runs each in turn. A finding stops it, and is left in
# build/fuzz/findings. The corpus stays in build/fuzz/corpus, so a later run goes on from there.
#
#   tests/fuzz/run.sh [SECONDS [validation|lowering|rendering]...]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(validation lowering rendering)

cmake --preset release --log-level=WARNING
cmake --build --preset release --target fuzz_seeds
cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --target "${targets[@]/%/_fuzzer}"

cd build/fuzz
../release/bin/fuzz_seeds ../../goldens/scenes seeds
for target in "${targets[@]}"; do
  mkdir -p "corpus/$target" findings
  seeds=(seeds/binary)
  [[ $target != validation ]] || seeds+=(seeds/json)
  # A target gives each input 64 MiB and 0.3 s, so whatever reaches these limits has escaped those.
  "bin/${target}_fuzzer" -max_total_time="$seconds" -max_len=20000 -timeout=30 -malloc_limit_mb=128 \
    -rss_limit_mb=2048 -print_final_stats=1 -artifact_prefix="findings/$target-" "corpus/$target" "${seeds[@]}"
done
