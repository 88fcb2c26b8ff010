#!/bin/sh
# Install what `make test-deploy` needs, on Debian or Ubuntu.
set -eu

"$(dirname "$0")/../../deploy/install-tools.sh" kubernetes \
    kubernetes-server kubernetes-client etcd docker-compose
if ! command -v buildah >/dev/null || ! command -v debootstrap >/dev/null; then
    if [ "$(id -u)" != 0 ]; then
        echo "Building the image needs root, and: apt-get install buildah debootstrap" >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends buildah debootstrap
fi
