"""The demo and its jobs run at both ends of what requirements.txt and pyproject.toml allow."""

import pytest

from deploy.hadoop.host import wait_until
from deploy.testing import conda, environments
from deploy.testing.site import CHECKOUT, Site
from tests.versions.scripts import run, run_script

pytestmark = pytest.mark.versions

# The newest for which every compiled library has wheels; `implicit` has none for 3.15.
NEWEST_PYTHON = "3.14"
REQUIREMENTS = ["--requirements", environments.ROOT / "requirements.txt"]


def assert_demo_works(programs, folder):
    site = Site(folder, program=[str(programs / "python"), *CHECKOUT[1:]])
    run(site, "migrate")
    run(site, "load_demo")
    author = run_script(site, "write")
    states = run_script(site, "run_jobs")
    # It has nothing to do without the text model.
    del states["meaning"]
    assert set(states.values()) == {"succeeded"}
    seen = run_script(site, "visit", author=author)
    assert all(seen.values())
    assert seen["found"][0][1] == "霍加狓 in the open"
    # The demo has no text model, so nothing else loads its libraries.
    libraries = "ctranslate2, filelock, httpx2, safetensors.numpy, sentencepiece, tokenizers"
    run(site, "shell", "--no-imports", "--command", f"import huggingface_hub.errors, {libraries}")
    with site.start():
        assert "霍加狓" in site.client().get("/").text
        assert wait_until(lambda: parts_running(site), 60), site.output


def parts_running(site):
    checks = site.client().get("/healthz").json()["checks"]
    return {checks[name] for name in ("job worker", "live worker", "beat")} == {"ok"}


def test_the_lowest_declared_versions_work(tmp_path):
    programs = environments.create(tmp_path / "venv", "--resolution=lowest-direct", *REQUIREMENTS)
    assert_demo_works(programs, tmp_path)


def test_the_newest_python_works(tmp_path):
    python = conda.install(f"python{NEWEST_PYTHON}", f"python={NEWEST_PYTHON}")
    programs = environments.create(tmp_path / "venv", *REQUIREMENTS, python=python)
    assert_demo_works(programs, tmp_path)
