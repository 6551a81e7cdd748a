#!/usr/bin/env bash
# consumer.sh installed|tarball|fetched [CMAKE ARGUMENT...]
# Builds a user's project against the C++ client, and takes its test from red to green. `fetched` clones the
# checkout's last commit, and compiles all of Karat again.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
readonly way=${1:?installed, tarball or fetched} build=$scratch/build
prefix=$scratch/prefix
arguments=("-DCMAKE_PREFIX_PATH=$prefix")

case $way in
  installed)
    quietly cmake --install "$checkout/build/release" --prefix "$scratch/elsewhere"
    mv "$scratch/elsewhere" "$prefix"
    ;;
  tarball)
    mkdir "$prefix"
    tar -xzf "$checkout"/build/release/packages/karat-*.tar.gz --strip-components 1 -C "$prefix"
    ;;
  fetched)
    prefix=$build/_deps/karat-build
    arguments=("-DKARAT_GIT=file://$checkout" "-DKARAT_TAG=$(git -C "$checkout" rev-parse HEAD)")
    ;;
  *) fail "expected installed, tarball or fetched, not $way" ;;
esac

quietly cmake -G Ninja -S "$checkout/tests/deploy/consumer" -B "$build" "${arguments[@]}" "${@:2}"
quietly cmake --build "$build" --parallel "$(nproc)"

copy_goldens "$scratch/work"
cd "$scratch/work"
mv pictures goldens
expect_exit 1 'karat approve --tests' "$build/consumer_test"
expect_exit 0 '^1 written' env PATH="$prefix/bin:$PATH" sh -c "$(grep -o 'karat approve .*' "$scratch/output")"
expect_exit 0 'PASSED.* 2 tests' "$build/consumer_test"
quietly "$prefix/bin/karat" compare goldens/demo.png demo.tif
passed "$way: the test fails without its golden, and passes after the command that it printed"
