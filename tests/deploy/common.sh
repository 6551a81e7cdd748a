# shellcheck shell=bash
# What the checks of packages, images and manifests share. Each works in a scratch folder of its own.
set -euo pipefail
shopt -s inherit_errexit

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
chmod 755 "$scratch"
started=()
unset "${!KARAT_@}"

clean_up() {
  ((${#started[@]} == 0)) || kill -KILL "${started[@]}" 2>/dev/null || true
  wait 2>/dev/null
  rm -rf --one-file-system "$scratch"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

passed() { echo "ok: $*"; }

# Runs a command, and shows its output only if it fails.
quietly() { "$@" >"$scratch/output" 2>&1 || { tail -n 40 "$scratch/output" >&2 && fail "$*"; }; }

# expect_exit CODE PATTERN COMMAND...
expect_exit() {
  local code=0
  "${@:3}" >"$scratch/output" 2>&1 || code=$?
  if ((code != $1)) || ! grep -qE -- "$2" "$scratch/output"; then
    tail -n 40 "$scratch/output" >&2
    fail "expected exit code $1 and /$2/, got $code from: ${*:3}"
  fi
}

# eventually SECONDS COMMAND...
eventually() {
  local end=$((SECONDS + $1))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < end)) || { quietly "${@:2}" && return; }
    sleep 0.5
  done
}

# start NAME COMMAND... runs it until the script ends. Its output goes to NAME.log.
start() {
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  started+=($!)
}

# Runs the calling script anew, with a network that has nothing but loopback, and with mounts of its own.
isolate() {
  if [[ -z ${ISOLATED:-} ]]; then
    rmdir "$scratch"
    ISOLATED=1 exec unshare --net --mount "$0" "$@"
  fi
  ip link set lo up
}

# Copies the project's scenes and goldens into a new folder that anyone may write in.
copy_goldens() {
  mkdir -p "$1"
  cp -r "$checkout/goldens/." "$1"
  chmod -R a+rwX "$1"
}

# main_job KARAT... in a working folder that copy_goldens has filled.
main_job() {
  expect_exit 0 '^PASS' "$@" check matrix.json --goldens pictures --lane cpu
  local format
  for format in tif webp; do
    quietly "$@" render scenes/demo.json -o "demo.$format"
    quietly "$@" compare pictures/demo.png "demo.$format"
  done
  quietly "$@" render scenes/demo.json -o demo.exr
  expect_exit 0 coverage "$@" scan demo.exr
  expect_exit 1 . "$@" compare pictures/demo.png "$(cd "$checkout/goldens" && find pictures -name '*.png' ! -name demo.png -print -quit)"
}

# Prints the code blocks of a manual page that have this language and hold this text.
code_blocks() {
  awk -v fence="\`\`\`$2" -v wanted="$3" '
    inside && /^```$/ { if (index(block, wanted)) printf "%s", block; inside = 0; next }
    inside { block = block $0 "\n" }
    $0 == fence { inside = 1; block = "" }' "$checkout/docs/$1"
}

# Makes a minimal Debian 12 in this folder. DEBIAN_ROOT may name one to copy, which saves a minute.
bare_debian() {
  if [[ -n ${DEBIAN_ROOT:-} ]]; then
    cp -a "$DEBIAN_ROOT" "$1"
  else
    quietly debootstrap --variant=minbase bookworm "$1"
  fi
}
