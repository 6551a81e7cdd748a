#!/usr/bin/env bash
# run.sh KARAT [PYTHON [PYTEST ARGUMENT...]]
# Builds the source distribution, builds the wheel from that, and tests what the wheel holds.
set -euo pipefail
KARAT_PROGRAM=$(realpath "$1")
python=${2:-/usr/bin/python3}
checkout=$(realpath "$(dirname "$0")/../../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tar -C "$checkout" -c CMakeLists.txt clients/python proto | tar -C "$scratch" -x
cd "$scratch"
"$python" -m build --no-isolation --outdir dist clients/python >build.log 2>&1 || { cat build.log && exit 1; }
"$python" -m zipfile --extract dist/karat-*.whl site

unset KARAT_SERVER KARAT_GOLDENS KARAT_TESTS_OUT
export KARAT_PROGRAM KARAT_LANE=cpu PYTHONPATH=$scratch/site PYTHONDONTWRITEBYTECODE=1
"$python" -m pytest -q -p no:cacheprovider -p pytester "$checkout/tests/clients/python" "${@:3}"
