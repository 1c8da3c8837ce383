#!/bin/sh
# Runs the worker's Python on a node, from the archive that YARN links as python.tar.
# YARN could unpack it, but without its native library takes a minute to set the files' modes.
set -e
archive=$(readlink -f python.tar)
# Beside the archive, later tasks find it too, and YARN deletes both together.
place=$(dirname "$archive")
[ -w "$place" ] || place=$PWD
if [ ! -d "$place/unpacked" ]; then
    partial=$(mktemp -d "$place/partial.XXXXXX")
    tar -xf "$archive" -C "$partial"
    # Another task may have been quicker.
    mv -T "$partial" "$place/unpacked" 2>/dev/null || rm -rf "$partial"
fi
exec sh "$place/unpacked/bin/python" "$@"
