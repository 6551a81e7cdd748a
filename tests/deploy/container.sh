#!/usr/bin/env bash
# Builds the real Dockerfile with buildah, on a base that debootstrap makes, and hands the image to image.sh. It
# needs root, but no container engine and no registry. Arguments go to `buildah bud`.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=vfs

bare_debian "$scratch/base"
base=$(buildah from scratch)
quietly buildah add "$base" "$scratch/base" /
quietly buildah commit --rm "$base" localhost/karat-base

# Only Docker's own format has a place for the health check.
buildah bud --format docker --pull-never --build-arg BASE=localhost/karat-base --tag localhost/karat "$@" \
  --file "$checkout/docker/Dockerfile" "$checkout"
quietly buildah rmi localhost/karat-base
"$checkout/tests/deploy/image.sh" localhost/karat
