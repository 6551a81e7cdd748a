#!/usr/bin/env bash
# Times `karat compare` beside odiff as whole processes, with and without a diff picture, and gives each one's
# peak memory. ODIFF is the native program from the npm package odiff-bin, not its Node launcher.
set -euo pipefail

if (($# < 4 || $# % 2 != 0)); then
  echo "usage: $0 KARAT ODIFF EXPECTED ACTUAL [EXPECTED ACTUAL]..." >&2
  exit 2
fi
karat=$1
odiff=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the median time in ms and the peak memory in MB of a command that must end with the given status.
measure() {
  local wanted=$1 status=0
  shift
  command time --quiet --format %M --output "$scratch/memory" "$@" >/dev/null || status=$?
  if ((status != wanted)); then
    echo "$1 ended with $status, so it did not find a difference" >&2
    exit 2
  fi
  hyperfine --shell none --ignore-failure --warmup 2 --min-runs 10 --max-runs 60 \
    --prepare "rm -f ${scratch@Q}/karat.png ${scratch@Q}/odiff.png" --export-csv "$scratch/times" \
    --command-name it "${*@Q}" >/dev/null 2>&1
  awk -F, -v kilobytes="$(<"$scratch/memory")" 'NR == 2 { print $4 * 1000, kilobytes / 1024 }' "$scratch/times"
}

row() {
  awk -v name="$1" '{ printf "| %s | %.1f ms, %.0f MB | %.1f ms, %.0f MB | %.1fx |\n", name, $1, $2, $3, $4, $3 / $1 }' \
    <<<"$2 $3"
}

echo "| Pair | Karat | odiff | Ratio |"
echo "|---|---|---|---|"
while (($# > 0)); do
  ours=$(measure 1 "$karat" compare "$1" "$2")
  theirs=$(measure 22 "$odiff" "$1" "$2")
  row "${1##*/}" "$ours" "$theirs"
  ours=$(measure 1 "$karat" compare "$1" "$2" --diff "$scratch/karat.png")
  theirs=$(measure 22 "$odiff" "$1" "$2" "$scratch/odiff.png")
  row "${1##*/}, with a diff" "$ours" "$theirs"
  shift 2
done
