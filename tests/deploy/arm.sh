#!/usr/bin/env bash
# Cross-compiles Karat for 64-bit Arm, and checks the project's goldens under qemu-user, with NEON and without.
# Needs the Debian packages mmdebstrap, g++-aarch64-linux-gnu and qemu-user. It keeps its work in build/arm.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"

readonly build=$checkout/build/arm
readonly root=$build/root
readonly libraries=$root/usr/lib/aarch64-linux-gnu

if [[ ! -d $root ]]; then
  mkdir -p "$build"
  packages=$(sed -n '/^# Libraries/,/^$/{/^[a-z]/p}' "$checkout/cmake/packages.txt" | paste -sd,)
  quietly mmdebstrap --variant=extract --architectures=arm64 \
    --include="$packages,grpc-proto,libpugixml-dev,libstdc++-12-dev,zlib1g-dev" bookworm "$root.new"
  # Links within the root must not lead out of it.
  find "$root.new" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  mv "$root.new" "$root"
fi

export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$root/usr/lib/pkgconfig:$root/usr/share/pkgconfig
cd "$checkout"
quietly cmake --preset release -B "$build" -DKARAT_BUILD_TESTS=OFF -DKARAT_INSTALL=OFF \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_SYSROOT="$root" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_EXE_LINKER_FLAGS=
CCACHE_SLOPPINESS=pch_defines,time_macros quietly cmake --build "$build" --parallel "$(nproc)" --target karat

copy_goldens "$scratch/goldens"
cd "$scratch/goldens"
karat=(qemu-aarch64 -L "$root" -E "LD_LIBRARY_PATH=$libraries:$libraries/blas:$libraries/lapack" "$build/bin/karat")
for set in neon portable; do
  export KARAT_SIMD=$set
  expect_exit 0 "with $set " "${karat[@]}" info
  main_job "${karat[@]}"
  passed "the goldens, and TIFF, WebP and EXR, on Arm with $set"
done
