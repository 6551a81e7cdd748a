#!/usr/bin/env bash
# Puts each package of `./dev package` on a bare Debian, and runs the main job there. Needs root and debootstrap.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
readonly packages=$checkout/build/release/packages root=$scratch/root

inside() {
  unshare --net --mount --pid --fork --mount-proc="$root/proc" chroot --userspec=nobody "$root" env -C /work "$@"
}

# check_installed PREFIX
check_installed() {
  rm -rf "$root/work"
  copy_goldens "$root/work"
  main_job inside "$1/bin/karat"
  expect_exit 124 'http on' inside timeout 3 "$1/bin/karat" serve --listen '0.0.0.0:0' --http '0.0.0.0:0' --allow-unauthenticated
  mv "$root$1/share/karat/fonts/DejaVuSans.ttf" "$scratch"
  expect_exit 2 "$1/share/karat/fonts" inside "$1/bin/karat" check matrix.json --goldens pictures --lane cpu
}

bare_debian "$root"
[[ ! -e $root/usr/share/fonts ]] || fail "the bare system has fonts"

mkdir "$root/opt/any place"
tar -xzf "$packages"/karat-*.tar.gz --strip-components 1 -C "$root/opt/any place"
check_installed "/opt/any place"
inside ldd "/opt/any place/lib/libkarat.so" >"$scratch/needs"
! grep 'not found' "$scratch/needs" || fail "the tarball's library lacks those"
passed "the tarball runs the main job with nothing else installed, on its own fonts"

cp "$packages"/karat_*.deb "$root/tmp/karat.deb"
quietly chroot "$root" apt-get update
quietly chroot "$root" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/karat.deb
check_installed /usr
passed "the .deb runs the main job with only what it depends on, on its own fonts"
