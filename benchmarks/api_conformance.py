"""schemathesis against a demo site, as guest, user and staff.

pip install ".[bench]"; python -m benchmarks.api_conformance [--examples 20] [--roles staff]
On MySQL: python -m deploy.testing --mysql --redis -- python -m benchmarks.api_conformance

Fails on any server error, and on any answer that the OpenAPI document does not describe.
Further options go to `schemathesis run`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from deploy.testing.site import Site

_ACCOUNTS = {"guest": None, "user": "demo-programming-en", "staff": "demo-admin"}
_PROGRAM = str(Path(sys.executable).with_name("schemathesis"))
_SETTINGS = Path(__file__).with_name("schemathesis.toml")


def conforms(site: Site, account: str | None, examples: int, options: list[str]) -> bool:
    command = [_PROGRAM, f"--config-file={_SETTINGS}", "run", f"{site.url}/api/schema/"]
    if account:
        password = json.loads((site.home / "demo-logins.json").read_text())[account]
        token = site.client().sign_in(account, password).headers["Authorization"]
        command.append(f"--header=Authorization: {token!s}")
    command += [f"--max-examples={examples}", *options]
    return subprocess.run(command, cwd=site.directory, check=False).returncode == 0


def main(roles: list[str], examples: int, options: list[str]) -> None:
    servers = {
        name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), servers | {"BLOGREC_RATE_LIMITS": "false"}) as site,
    ):
        site.start("--demo")
        failed = [role for role in roles if not conforms(site, _ACCOUNTS[role], examples, options)]
        if failed or "ERROR" in site.output:
            sys.exit(f"{site.output}\nFailed as: {', '.join(failed)}")
    print("No server error, and no departure from the schema.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--roles", nargs="+", choices=_ACCOUNTS, default=list(_ACCOUNTS))
    parser.add_argument("--examples", type=int, default=20, help="random ones for each operation")
    chosen, others = parser.parse_known_args()
    main(chosen.roles, chosen.examples, others)
