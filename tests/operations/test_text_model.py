"""The text model under a real `serve`."""

import json
import re
import sqlite3
from contextlib import closing, suppress

import psutil
import pytest

from deploy.hadoop.host import free_ports, wait_until
from deploy.testing.site import Site

pytestmark = pytest.mark.servers


def number(site, query):
    with closing(sqlite3.connect(site.home / "blogrec.sqlite3", timeout=60)) as database:
        return database.execute(query).fetchone()[0]


def embedded(site):
    return number(site, "SELECT COUNT(*) FROM meaning_postvectors")


def test_the_site_goes_on_when_the_hub_is_out_of_reach(tmp_path):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{free_ports(1)[0]}", "HF_HUB_CACHE": str(tmp_path)}
    with Site(tmp_path, hub) as site:
        site.start("--fetch-model")
        assert wait_until(lambda: "by words alone" in site.output, 60), site.output
        assert wait_until(lambda: site.client().get("/healthz?strict").ok, 120)
        assert site.output.count("out of reach") == 1 and "Traceback" not in site.output


def test_serve_fetches_only_when_asked_and_then_embeds_each_new_post(model_folder, tmp_path):
    with Site(tmp_path, {"BLOGREC_TEXT_MODEL": str(model_folder)}) as site:
        author = site.start().client().register("author")
        author.api("POST", "posts/", title="Rice", body="Cook it.", status="published")
        assert wait_until(lambda: site.client().get("/healthz?strict").ok, 120)
        assert not (site.home / "text-model").exists()
        site.stop()

        site.start("--fetch-model")
        assert wait_until(lambda: embedded(site) == 1, 120), site.output
        assert re.search(r"running at .*The text model is", site.output, re.DOTALL)
        author.api("POST", "posts/", title="Stars", body="Watch them.", status="published")
        assert wait_until(lambda: embedded(site) == 2, 30)


def test_a_first_pass_resumes_after_a_kill(model_folder, tmp_path):
    (tmp_path / "small_slices.py").write_text(
        "from blogrec.settings import *\nMEANING_SLICE = 10\n"
    )
    variables = {"DJANGO_SETTINGS_MODULE": "small_slices", "PYTHONPATH": str(tmp_path)}
    posts = tmp_path / "posts.jsonl"
    lines = (json.dumps({"id": f"p{n}", "title": f"Post {n}", "text": "Text."}) for n in range(400))
    posts.write_text("\n".join(lines))
    with Site(tmp_path, variables) as site:
        for arguments in (["migrate"], ["import_posts", posts], ["fetch_model", model_folder]):
            assert site.command(*arguments).returncode == 0, arguments
        site.start()
        stored = "SELECT COALESCE(SUM(records_out), 0) FROM core_run WHERE job = 'meaning'"
        assert wait_until(lambda: number(site, stored), 120), site.output
        for process in site.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        site.stop()
        kept = embedded(site)
        last_row = number(site, "SELECT MAX(id) FROM meaning_postvectors")
        assert 0 < kept < 400

        site.start()
        assert wait_until(lambda: embedded(site) == 400, 300), site.output
        assert (
            number(site, f"SELECT COUNT(*) FROM meaning_postvectors WHERE id <= {last_row}") == kept
        )
