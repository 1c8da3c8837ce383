from datetime import UTC, datetime

import numpy as np
import pytest

from blogrec.blog.models import Post
from blogrec.core.models import JobState, Run
from blogrec.core.registry import JOBS
from blogrec.meaning import text_model, vectors
from tests.factories import command, make_post
from tests.meaning.looking import closest, embedded, passages_of
from worker import pipeline, tasks
from worker.stages import LocalRunner

pytestmark = pytest.mark.usefixtures("db", "real_model")

MEANING = JOBS["meaning"]


@pytest.fixture
def small_slices(settings, monkeypatch):
    settings.MEANING_SLICE = 2
    monkeypatch.setattr("os.cpu_count", lambda: 1)


def edit(post, **fields):
    for name, value in fields.items():
        setattr(post, name, value)
    post.save()


def requested():
    return set(JobState.objects.filter(requested=True).values_list("name", flat=True))


def test_each_language_finds_the_others_post():
    rice = make_post("Cooking rice", body="Rinse the grains, add water and simmer.")
    stars = make_post("观星入门", body="用望远镜观察月亮和行星。", status="draft")
    command("run_job", "meaning")
    assert (closest("怎样煮饭"), closest("amateur astronomy")) == (rice.pk, stars.pk)


def test_a_subject_is_the_mean_of_the_first_three_passages():
    long = make_post(body="Bread needs flour and time. " * 60 + "Rockets burn fuel. " * 60)
    short = make_post("Tea")
    command("run_job", "meaning")
    (block,) = vectors.passages()
    rows = block.rows / vectors.SCALE
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=0.02)
    assert (block.posts[-1], block.numbers[-1]) == (short.pk, 0) and block.numbers[-2] > 3
    ids, subjects = vectors.subjects([short.pk, long.pk, 0])
    assert ids.tolist() == [long.pk, short.pk]
    assert subjects == pytest.approx(np.array([rows[:3].mean(axis=0), rows[-1]]), abs=1e-6)


def test_only_changed_text_is_embedded_again():
    hidden, recoded, rewritten = (make_post(t, body="Old.\n\n    a = 1") for t in "ABC")
    command("run_job", "meaning")
    before = vectors.stamp()
    edit(hidden, status="private")
    edit(recoded, body="Old.\n\n    a = 2")
    edit(rewritten, body="New.")
    assert rewritten.pk in vectors.outdated()
    assert (passages_of(hidden), passages_of(rewritten)) == (["Old."], [""])

    command("run_job", "meaning")
    assert vectors.changed_since(before) == [rewritten.pk]
    assert (vectors.outdated(), passages_of(rewritten)) == (set(), ["New."])
    assert [pipeline.run_job(MEANING).state for _ in "12"][-1] == "skipped"

    before = vectors.stamp()
    command("run_job", "meaning", "--force")
    assert len(vectors.changed_since(before)) == 3


def test_the_tick_gives_a_new_post_the_vectors_that_the_job_would(django_assert_max_num_queries):
    post = make_post("Cooking rice")
    MEANING.refresh()
    edit(post, body="Rinse the grains. 加水，小火慢煮。" * 20)
    MEANING.refresh()
    (by_tick,) = vectors.passages()
    with django_assert_max_num_queries(2):
        MEANING.refresh()
    command("run_job", "meaning", "--force")
    (by_job,) = vectors.passages()
    assert len(by_job.rows) > 1 and np.array_equal(by_tick.rows, by_job.rows)


def test_an_import_asks_for_a_run_and_a_new_post_does_not_wait_for_it(monkeypatch):
    monkeypatch.setattr("blogrec.meaning.fresh._SECONDS_PER_TICK", 0)
    *_, newest = (make_post(f"Post {number}") for number in range(25))
    MEANING.refresh()
    assert (embedded(), requested()) == ([newest.pk], {"meaning"})


def test_a_first_pass_goes_newest_first_and_then_wakes_who_needs_it(small_slices, monkeypatch):
    monkeypatch.setattr(JOBS["friends"], "needs", ["meaning"])
    dates = [datetime(year, 1, 1, tzinfo=UTC) for year in (2021, 2020, 2010)]
    posts = [make_post(str(date), published_at=date).pk for date in dates]
    pipeline.run_job(MEANING)
    assert (embedded(), requested()) == (posts[:2], {"meaning"})
    assert pipeline.run_job(MEANING).records_in == 1
    assert embedded() == posts
    assert "friends" in requested() and "meaning" not in requested()


def test_the_command_finishes_what_a_job_needs_but_the_worker_does_not(small_slices, monkeypatch):
    monkeypatch.setattr(JOBS["friends"], "needs", ["meaning"])
    posts = [make_post(title).pk for title in "ABCDE"]
    tasks.run_job("friends")
    assert embedded() == []
    command("run_job", "friends")
    assert embedded() == posts
    assert Run.objects.filter(job="meaning").count() == 3


def test_posts_may_change_during_a_run(monkeypatch):
    edited, deleted, kept = (make_post(title) for title in "ABC")
    run_stage = LocalRunner.run_stage

    def meddle(*arguments):
        run_stage(*arguments)
        deleted.delete()
        edit(edited, body="Newer.")
        MEANING.refresh()

    monkeypatch.setattr(LocalRunner, "run_stage", meddle)
    command("run_job", "meaning")
    assert (embedded(), passages_of(edited)) == ([edited.pk, kept.pk], ["Newer."])
    Post.objects.all().delete()
    assert embedded() == []


def test_any_query_can_be_encoded():
    rows = text_model.current().encode(["", "\ud800\0", "long " * 5000])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert text_model.current().encode([]).shape == (0, 384)
