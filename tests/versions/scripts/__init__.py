"""Run by `blogrec shell` in any version, so they use only documented routes and commands."""

import json
from pathlib import Path


def run(site, *arguments):
    result = site.command(*arguments, seconds=900)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_script(site, name, **given):
    """The script finds `given` among its names, and leaves what it has to say in `answer`."""
    source = (Path(__file__).parent / f"{name}.py").read_text()
    code = f"given = {given!r}\n{source}\nprint(__import__('json').dumps(answer))"
    return json.loads(run(site, "shell", "--no-imports", "--command", code).splitlines()[-1])
