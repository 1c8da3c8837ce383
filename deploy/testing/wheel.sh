#!/bin/sh
# Builds the wheel from the files git knows, installs it alone, and serves the demo from it.
# Usage, from the checkout: deploy/testing/wheel.sh PYTHON_WITH_PYTEST
set -eu
python=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/source"
git ls-files -z | tar --null --files-from=- -cf - | tar -xf - -C "$work/source"
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$work" "$work/source"
"$python" -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "$work"/blogrec-*.whl

packages=$(echo "$work"/venv/lib/python*/site-packages)
missing=$(git ls-files blogrec recommend analytics search worker hadoop | while read -r file; do
    test -e "$packages/$file" || echo "$file"
done)
if [ -n "$missing" ]; then
    printf 'The wheel lacks these files; see package-data in pyproject.toml:\n%s\n' "$missing" >&2
    exit 1
fi

INSTALLED_BLOGREC="$work/venv/bin/blogrec" \
    "$python" -m pytest -m servers tests/operations/test_serve.py -k the_demo
