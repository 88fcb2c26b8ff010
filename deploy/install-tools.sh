#!/bin/sh
# Install conda-forge programs in .tools/NAME, where the stack and the tests look for them.
set -eu

if [ $# -lt 2 ]; then
    echo "Usage: $0 NAME PACKAGE..." >&2
    exit 2
fi
prefix="$(cd "$(dirname "$0")/.." && pwd)/.tools/$1"
shift

if [ "$(cat "$prefix/.packages" 2>/dev/null)" = "$*" ]; then
    exit 0
fi
if ! installer="$(command -v micromamba || command -v mamba || command -v conda)"; then
    echo "Installing $* needs micromamba, mamba or conda on the PATH." >&2
    exit 1
fi
"$installer" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
echo "$*" > "$prefix/.packages"
