"""A running site's lists follow an import at once."""

import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.factories import make_post


@pytest.fixture
def commit(run, django_capture_on_commit_callbacks):
    def commit(*arguments):
        with django_capture_on_commit_callbacks(execute=True):
            run(*arguments)

    return commit


def test_changes_stamped_long_before_their_commit(commit, write, client):
    def load(tag):
        post = {"id": "p", "title": "Moved here", "text": "Text", "tags": [tag]}
        commit("import_posts", write("posts.jsonl", json.dumps(post)))

    started = timezone.now() - timedelta(minutes=5)
    with time_machine.travel(started):
        load("old")
    make_post(tags=["new"])
    assert "Moved here" not in client.get("/tags/new/").text
    with time_machine.travel(started + timedelta(minutes=1)):
        load("new")
    assert "Moved here" in client.get("/tags/new/").text


def test_imported_likes_reorder_deep_hot_pages(commit, write, client, monkeypatch):
    liked, _ = make_post("Older post"), make_post("Newer post")

    def leads():
        text = client.get("/hot/").text
        return text.index("Older post") < text.index("Newer post")

    assert not leads()
    commit("import_events", write("events.csv", f"user,post,event\nann,{liked.key},like\n"))
    assert leads()
