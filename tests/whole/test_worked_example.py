import os
import re
import subprocess
import sys

import hadoop
from blogrec.core.queries import live_run
from blogrec.core.registry import JOBS
from tests.factories import command, like, make_post, make_user


def printed(settings, heading):
    manual = (settings.CODE_ROOT / "docs/architecture.md").read_text()
    section = manual.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def test_the_feature_in_the_docs_runs_as_printed(settings, tmp_path):
    routes, link = printed(settings, "Adding a feature")
    files = {"__init__.py": "", "web/__init__.py": "", "web/urls.py": routes}
    for name, text in (files | {"templates/oldest/slots/nav.html": link}).items():
        (tmp_path / "oldest" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "oldest" / name).write_text(text)
    # In a process of its own, since routes and slots are found once.
    script = f"""
import blogrec, django
from blogrec import settings
blogrec.__path__.append({str(tmp_path)!r})
settings.INSTALLED_APPS.append("blogrec.oldest")
django.setup()
from django.template.loader import render_to_string
from django.urls import resolve
print(render_to_string("webkit/partials/header.html", dict(route="", back="/")))
print(resolve("/oldest/").func.__module__)
"""
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "blogrec.settings"}
    environment["BLOGREC_HOME"] = str(tmp_path / "home")
    command_line = [sys.executable, "-c", script]
    output = subprocess.check_output(command_line, cwd=settings.CODE_ROOT, env=environment)
    assert b'<a href="/oldest/">Oldest</a>' in output
    assert b"blogrec.oldest.web.urls" in output


def test_the_features_view_leads_to_the_first_post(db, settings, rf):
    exec(printed(settings, "Adding a feature")[0], module := {})
    make_post("First")
    make_post("Second")
    request = rf.get("/oldest/")
    request.user = make_user()
    assert module["oldest"](request).url == "/posts/first/"


def test_the_job_in_the_docs_runs_as_printed(db, settings, tmp_path, monkeypatch):
    job_file, registration = printed(settings, "Adding a job")
    (tmp_path / "like_counts.py").write_text(job_file)
    monkeypatch.setattr(hadoop, "__path__", [*hadoop.__path__, str(tmp_path)])
    # Set only so that it is removed again afterwards.
    monkeypatch.setitem(JOBS, "likes", None)
    exec(registration, {})

    quiet, loved = make_post("Quiet"), make_post("Loved")
    like(make_user("ann"), quiet, loved)
    like(make_user("bob"), loved)
    command("run_job", "likes")
    del sys.modules["hadoop.like_counts"]
    assert live_run("likes").details["most_liked"] == [[loved.pk, 2], [quiet.pk, 1]]
