import re
import sys

import hadoop
from blogrec.core.queries import live_run
from blogrec.core.registry import JOBS
from tests.factories import command, like, make_post, make_user


def test_the_job_in_the_docs_runs_as_printed(db, settings, tmp_path, monkeypatch):
    manual = (settings.CODE_ROOT / "docs/architecture.md").read_text()
    job_file, registration = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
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
