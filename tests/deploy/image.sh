#!/usr/bin/env bash
# image.sh IMAGE runs an image in buildah's store as an engine would: with its own user, variables, entry point and
# health check, on a read-only root, and on a network that has only loopback. Needs root, curl and jq.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
isolate "$@"
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=vfs

container=$(buildah from --pull-never "$1")
root=$scratch/root
trap 'umount --recursive --lazy "$root"; buildah rm "$container" >/dev/null; clean_up' EXIT
setting() { buildah inspect --type container "$container" | jq -r ".Docker.config | $1"; }
mapfile -t variables < <(setting '.Env[]')
mapfile -t entry_point < <(setting '.Entrypoint[]')
mapfile -t default_command < <(setting '.Cmd[]')
mapfile -t health_check < <(setting '.Healthcheck.Test[1:][]')

expect_exit 0 '^10001$' buildah run "$container" id -u
expect_exit 0 'pixel revision' buildah run "$container" karat --version
for library in libvulkan.so.1 libEGL.so.1 libXext.so.6; do
  expect_exit 0 $library buildah run "$container" /sbin/ldconfig -p
done
setting '.Env[]' | grep -q '^NVIDIA_DRIVER_CAPABILITIES=.*graphics' || fail "it does not ask for graphics"
passed "it runs as user 10001, and has what NVIDIA's runtime needs"

# `buildah run` cannot make the root read-only.
mkdir "$root"
mount --bind -o ro "$(buildah mount "$container")" "$root"
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev"
for device in null urandom; do cp -a "/dev/$device" "$root/dev"; done
inside=(chroot --userspec="$(setting .User)" "$root" env -i -C "$(setting .WorkingDir)" "${variables[@]}")
karat=("${inside[@]}" "${entry_point[@]}")
expect_exit 1 'Read-only file system' "${inside[@]}" touch /tmp/file

expect_exit 2 'KARAT_TOKEN.*--allow-unauthenticated' timeout 10 "${karat[@]}" "${default_command[@]}"
passed "without credentials it exits, naming the variable and the opt-out"

expect_exit 1 . "${inside[@]}" "${health_check[@]}"
start server "${inside[@]}" KARAT_TOKEN=secret "${entry_point[@]}" "${default_command[@]}"
eventually 20 "${inside[@]}" "${health_check[@]}"
render=(curl -fsS --noproxy '*' --data-binary "@$checkout/goldens/scenes/demo.json" -H 'Content-Type: application/json')
expect_exit 22 401 "${render[@]}" http://127.0.0.1:8080/render
for format in png webp; do
  quietly "${render[@]}" -H 'Authorization: Bearer secret' -o "$scratch/served.$format" "http://127.0.0.1:8080/render?format=$format"
done
passed "with a token it serves from a read-only root, and its health check turns from failing to passing"

copy_goldens "$scratch/work"
cp "$scratch/served.png" "$scratch/work"
mount --bind "$scratch/work" "$root/work"
quietly "${karat[@]}" compare pictures/demo.png served.png
remote=("${inside[@]}" KARAT_TOKEN=secret KARAT_SERVER=127.0.0.1:50051 "${entry_point[@]}")
expect_exit 0 '"lane": "CPU"' "${remote[@]}" render scenes/demo.json -o demo.png --json
expect_exit 0 '^PASS' "${remote[@]}" check matrix.json --goldens pictures --lane cpu
kill "${started[-1]}"
wait "${started[-1]}" || fail "SIGTERM did not end it cleanly"
unset 'started[-1]'
main_job "${karat[@]}"
passed "it draws the project's goldens on the CPU, as a server and as a command, and stops on SIGTERM"

# 127.0.0.2 stands for the address at which an engine forwards a published port into the container.
rm "$scratch/work/pictures/demo.png"
expect_exit 1 'missing golden' "${karat[@]}" check matrix.json --goldens pictures --lane cpu
start review "${karat[@]}" review --listen 0.0.0.0:8765
eventually 10 grep -q 'Review at' "$scratch/review.log"
expect_exit 0 '<html' curl -fsS --noproxy '*' --connect-to ::127.0.0.2: "$(grep -o 'http://.*' "$scratch/review.log")"
quietly "${karat[@]}" approve demo
quietly "${karat[@]}" compare pictures/demo.png served.png
passed "a mounted folder can be reviewed and approved through it"
