#!/bin/sh
# Installs Debian's Chromium for `make test-web`, unless one is already on PATH.
set -eu

if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then
  exit 0
fi
[ "$(id -u)" -eq 0 ] && sudo= || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-inter
