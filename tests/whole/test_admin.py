import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import reverse

from blogrec.accounts.actions import issue_token
from blogrec.behavior.models import Event
from blogrec.blog.models import Post, Site, Tag
from blogrec.core.models import JobState, Run
from blogrec.core.queries import job_states
from tests.factories import command, favorite, like, make_post, make_user
from tests.pages import queries, react, signed_in
from tests.project import project_apps

pytestmark = pytest.mark.django_db


@pytest.fixture
def boss():
    return signed_in(make_user("boss", is_staff=True, is_superuser=True))


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def staff_with(*codenames):
    user = make_user("staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return signed_in(user)


def add_rows(name):
    user = make_user(name)
    posts = [make_post(name, category=name, tags=[name], author=user), make_post(name)]
    favorite(user, *posts)
    react(Client(), posts[0], "like")
    Run.objects.create(job="recommend", state="failed")


def test_every_model_has_an_admin():
    models = [model for app in project_apps() for model in app.get_models()]
    assert Post in models
    assert [model for model in models if not admin.site.is_registered(model)] == []


def test_every_admin_page_opens(boss, transactional_db):
    add_rows("first")
    command("run_job", "recommend")
    for model in filter(admin.site.is_registered, apps.get_models()):
        for query in ({}, {"q": "first"}):
            assert boss.get(url(model, "changelist"), query).status_code == 200, model
        assert boss.get(url(model, "add")).status_code in (200, 403), model
        if row := model.objects.first():
            assert boss.get(url(model, "change", row.pk)).status_code == 200, model
            assert boss.get(url(model, "delete", row.pk)).status_code in (200, 403), model


def test_more_rows_take_no_more_queries(boss):
    def count(model):
        return queries(boss, url(model, "changelist"))

    models = list(filter(admin.site.is_registered, apps.get_models()))
    add_rows("first")
    Site.objects.get_or_create(pk=1)
    job_states()

    before = {model: count(model) for model in models}
    for name in "abc":
        add_rows(name)
    assert {model: count(model) for model in models} == before


def test_a_post_written_here_is_dated_rendered_and_can_be_unpublished(boss, client):
    boss.post(url(Post, "add"), {"title": "News", "status": "published", "body": "**bold**"})
    post = Post.objects.get()
    assert post.published_at
    assert "<strong>bold</strong>" in client.get("/posts/news/").text
    boss.post(url(Post, "change", post.pk), {"title": "Old", "status": "published", "body": "*a*"})
    assert "<em>a</em>" in client.get("/posts/news/").text
    boss.post(url(Post, "changelist"), {"action": "unpublish", "_selected_action": post.pk})
    assert client.get("/posts/news/").status_code == 404


def test_a_tag_that_differs_only_in_case_is_refused(boss):
    make_post(tags=["Rust"])
    assert "“Rust” already exists." in boss.post(url(Tag, "add"), {"name": "RUST"}).text


def test_deleting_events_keeps_the_counters_right(boss):
    post = make_post()
    for name in "abc":
        like(make_user(name), post)
    first, second, _ = Event.objects.all()
    boss.post(url(Event, "delete", first.pk), {"post": "yes"})
    selection = {"action": "delete_selected", "_selected_action": second.pk, "post": "yes"}
    boss.post(url(Event, "changelist"), selection)
    assert Post.objects.get().like_count == Event.objects.count() == 1


def test_an_account_goes_with_all_it_wrote_and_liked():
    post, spammer = make_post("Kept"), make_user("spammer")
    like(spammer, post, make_post("Spam", author=spammer))
    moderator = staff_with("delete_user", "delete_post")
    assert moderator.get(url(Event, "delete", Event.objects.first().pk)).status_code == 403
    moderator.post(url(type(spammer), "delete", spammer.pk), {"post": "yes"})
    assert list(Post.objects.values_list("title", "like_count")) == [("Kept", 0)]


def test_a_new_account_and_a_reset_password_that_revokes_the_token(boss, client):
    user = make_user()
    passwords = dict.fromkeys(["password1", "password2"], "another long phrase")
    assert boss.post(url(type(user), "add"), {"username": "new", **passwords}).status_code == 302
    token = {"Authorization": f"Token {issue_token(user)}"}
    assert client.get("/api/v1/me/", headers=token).status_code == 200
    boss.post(reverse("admin:auth_user_password_change", args=[user.pk]), passwords)
    assert client.get("/api/v1/me/", headers=token).status_code == 401


def test_staff_can_revoke_a_token_but_not_see_or_issue_one(boss, client):
    user, pages = make_user(), "/admin/authtoken/tokenproxy/"
    token = {"Authorization": f"Token {issue_token(user)}"}
    assert boss.get(pages).status_code == 404
    assert boss.post(f"{pages}add/", {"user": make_user("other").pk}).status_code == 404
    selection = {"action": "revoke_tokens", "_selected_action": user.pk}
    staff_with("view_user").post(url(type(user), "changelist"), selection)
    assert client.get("/api/v1/me/", headers=token).status_code == 200
    boss.post(url(type(user), "changelist"), selection)
    assert client.get("/api/v1/me/", headers=token).status_code == 401


def test_a_failed_run_says_why(boss):
    run = Run.objects.create(
        job="recommend",
        state="failed",
        step_seconds={"run": 2, "export": 1.5},
        records_in=987,
        error="part-00001 is missing",
        log="<b>Traceback</b>",
        applications=["application_17_0001"],
        counters={"lists": [{"blogrec": {"lines": 654}}]},
    )
    job_states().update(problem="The lists are unreadable")
    jobs = boss.get(url(JobState, "changelist")).text
    assert "part-00001 is missing" in jobs
    assert "The lists are unreadable" in jobs
    page = boss.get(url(Run, "change", run.pk)).text
    for text in [
        "Failed",
        "Export\xa01.50 · Run\xa02.00",
        "987",
        "&lt;b&gt;Traceback",
        "654",
        "_17_0001",
    ]:
        assert text in page
    assert boss.post(url(Run, "delete", run.pk), {"post": "yes"}).status_code == 403


def test_run_now(boss):
    address, watcher = url(JobState, "run", "recommend"), staff_with("view_jobstate")
    assert address not in watcher.get(url(JobState, "changelist")).text
    assert watcher.post(address).status_code == 403
    assert boss.get(address).status_code == 405
    assert not JobState.objects.get(name="recommend").requested
    assert address in boss.get(url(JobState, "changelist")).text
    assert "Waiting for the worker" in boss.post(address, follow=True).text
    assert JobState.objects.get(name="recommend").requested


def test_the_admin_sign_in_shares_the_rate_limit(client, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"sign-in": "1/d"}
    wrong = {"username": "boss", "password": "mistyped"}
    assert client.post("/sign-in/", wrong).status_code == 200
    assert client.post("/admin/login/", wrong).status_code == 429
