#!/usr/bin/env bash
# Builds Karat under ThreadSanitizer, shows that it catches a planted race, and fails if it finds any other.
# Servers listen on loopback. Reports are left in build/threads/reports.
set -euo pipefail
cd "$(dirname "$0")/../.."

# --built skips the build.
if [[ ${1:-} != --built ]]; then
  cmake --preset threads --log-level=WARNING
  cmake --build build/threads --target engine_test grpc_test karat planted_race
fi

bin=$PWD/build/threads/bin
reports=$PWD/build/threads/reports
rm -rf "$reports"
mkdir "$reports"
options="suppressions=$PWD/tests/threads/suppressions.txt"

TSAN_OPTIONS=$options "$bin/planted_race" none
for more in "" ignore_noninstrumented_modules=1; do
  report=$(TSAN_OPTIONS="$options $more" "$bin/planted_race" loop 2>&1) && exit 1
  grep 'SUMMARY: .*data race.*planted_race.cpp' <<<"$report"
done

# Into files, so that a server's report counts even if nobody reads its exit code.
export TSAN_OPTIONS="$options log_path=$reports/race"
check_goldens() {
  "$bin/karat" check goldens/matrix.json --goldens goldens/pictures --out build/threads/karat-out --lane cpu "$@"
}
"$bin/engine_test" --gtest_brief=1 --gtest_filter='-*StagedGpu*:*FaultyGpu*'
check_goldens --threads 4 --server ""

# gRPC orders its own threads in ways that cannot be seen from outside. This leaves out malloc, memcpy and the
# like, through which its memory would seem to be raced for.
TSAN_OPTIONS+=" ignore_noninstrumented_modules=1"
"$bin/grpc_test" --gtest_brief=1 --gtest_filter='-*Absurd*'

coproc server { exec "$bin/karat" serve --listen 127.0.0.1:0 --lane cpu --threads 4 --log-level error; }
server_id=$!
trap 'kill "$server_id"' EXIT
read -r _ _ address <&"${server[0]}"
check_goldens --server "$address"
"$bin/karat" render goldens/scenes/animation.json --frames 12 --size 160x160 -o build/threads/frames.gif \
  --server "$address"
trap - EXIT
kill "$server_id"
wait "$server_id"

if compgen -G "$reports/*"; then
  echo "ThreadSanitizer made the reports above" >&2
  exit 1
fi
echo "ThreadSanitizer caught the planted race, and no other"
