"""What every algorithm must put up with."""

import pytest
from django.core.management.base import CommandError

from blogrec.blog import actions as blog
from blogrec.core.models import JobState, Run
from recommend.model_files import path_of
from recommend.parts import PARTS_OF
from tests.factories import command, like, make_post, make_user
from tests.recommend.lists import run, suggested, table, titles

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("algorithm", PARTS_OF)]


def test_an_empty_site_and_then_one_user(algorithm, client):
    run("--algorithm", algorithm)
    assert titles(client) == []
    assert command("recommend", "--all") == "user,post,score\n"

    solo = make_user("solo")
    like(solo, make_post("Only", author=solo))
    run("--algorithm", algorithm)
    assert titles(client) == ["Only"]
    assert table(command("recommend", "--user", "solo")) == []


def test_unknown_ids_deleted_posts_and_damaged_files(algorithm, clubs, client):
    ann = make_user("ann")
    like(ann, clubs.rust[0])
    run("--algorithm", algorithm)
    built = Run.objects.get(job="recommend")
    assert set(built.details["parts"]) == set(PARTS_OF[algorithm])

    with pytest.raises(CommandError, match="no active user 'nobody'"):
        command("recommend", "--user", "nobody")
    assert client.get("/api/v1/posts/999999/related/").status_code == 404
    unknown_post, unknown_user = make_post("Later"), make_user("later")
    like(unknown_user, unknown_post)
    client.force_login(unknown_user)
    assert len(titles(client)) == 20
    related = suggested(client, f"posts/{unknown_post.pk}/related/")
    assert [row["place"] for row in related] == ["personal"] * 5

    client.force_login(ann)
    best = suggested(client)[0]
    blog.delete_post(next(p for p in clubs.rust + clubs.bread + clubs.tea if p.pk == best["id"]))
    after = titles(client)
    assert best["title"] not in after
    assert len(set(after)) == 20

    files = [
        path_of(built.pk, part) for part in ("factors", "trends") if part in PARTS_OF[algorithm]
    ]
    if not files:
        return
    whole = files[0].read_bytes()
    files[0].write_bytes(whole[:200] + bytes(100) + whole[300:])
    for path in files[1:]:
        path.unlink()
    assert len(set(titles(client))) == 20
    client.force_login(make_user("admin", is_staff=True, is_superuser=True))
    assert "missing or damaged" in client.get("/admin/core/jobstate/").text

    run("--algorithm", algorithm)
    assert len(titles(client)) == 20
    assert JobState.objects.get(name="recommend").problem == ""
