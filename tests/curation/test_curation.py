import re

import pytest

from blogrec.accounts.roles import Role, grant
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post, Tag
from blogrec.curation.models import Series
from blogrec.follows.actions import set_following
from blogrec.follows.models import Follow
from tests.factories import command, make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def editor():
    grant(user := make_user("editor"), Role.EDITOR)
    return user


def box(client, post):
    """The contents, the place in them, and where the previous and next links lead."""
    page = client.get(post.get_absolute_url()).text
    contents = page.partition('class="series-box"')[2].partition("</nav>")[0]
    place = re.findall(r"Part \d+ of \d+", contents)
    steps = dict(re.findall(r'rel="(prev|next)" href="/posts/(\w+)/"', page))
    return "".join(re.findall(r"<li[^>]*><a [^>]*>(\w+)", contents)), *place, steps


def test_an_author_orders_a_series_and_readers_see_only_their_parts(ann, bob, client, api):
    a, b, c = (make_post(title, author=ann) for title in "ABC")
    hidden, bobs = make_post("H", author=ann, status="draft"), make_post("Bobs", author=bob)
    author = signed_in(ann)
    edit = author.post("/me/series/", {"title": "Tea"}).url
    page = Series.objects.get().get_absolute_url()
    author.post(f"{edit}parts/", {"post": hidden.pk})
    assert client.get(page).status_code == 404 and "Tea" not in client.get("/topics/").text
    assert api(bob).listed("series/") == [] and box(client, a) == ("", {})
    for sent in ({"post": b.pk}, {"address": "http://x/posts/a/#top"}, {"post": c.pk}):
        author.post(f"{edit}parts/", sent)
    author.post(f"{edit}parts/", {"post": a.pk, "position": 0})
    assert "your own posts" in author.post(f"{edit}parts/", {"post": bobs.pk}, follow=True).text

    assert titles(client.get(page)) == ["A", "B", "C"] and "Tea" in client.get("/topics/").text
    assert box(client, a) == ("ABC", "Part 1 of 3", {"next": "b"})
    assert box(client, b) == ("ABC", "Part 2 of 3", {"prev": "a", "next": "c"})
    assert box(author, hidden) == ("AHBC", "Part 2 of 4", {"prev": "a", "next": "b"})
    update_post(b, status="friends")
    assert box(author, c) == ("ABC", "Part 3 of 3", {"prev": "b"})
    assert box(client, c) == ("AC", "Part 2 of 2", {"prev": "a"})
    author.post(f"{edit}parts/", {"post": a.pk, "remove": "on"})
    assert box(client, a) == ("", {})
    author.post(f"{edit}delete/")
    assert box(client, c) == ("", {})


def test_an_editor_arranges_anyones_posts_around_those_hidden_from_them(ann, bob, editor, api):
    a, b = (make_post(title, author=ann).pk for title in "AB")
    draft, bobs = make_post(author=ann, status="draft").pk, make_post(author=bob).pk
    assert api(ann).post("series/", {"title": "No", "posts": [a, bobs]}).status_code == 400
    made = api(ann).post("series/", {"title": "Tea", "posts": [a, draft, b]}).json()
    url = f"series/{made['id']}/"
    assert api(ann).post("series/", {"title": "Again", "posts": [a]}).status_code == 400
    assert api(editor).patch(url, {"posts": [bobs, b, a]}).json()["posts"] == [bobs, b, a]
    assert api(ann).listed("series/", "posts") == [[bobs, draft, b, a]]
    assert [api(bob).listed(f"series/?post={pk}") for pk in (a, draft)] == [["Tea"], []]


def test_pinned_posts_lead_the_home_page_once(editor, api, client, guest, settings):
    settings.PAGE_SIZE = 3
    posts = {title: make_post(title) for title in "ABCDEFG"}
    assert "Pin to the home page" in signed_in(editor).get("/posts/b/").text
    signed_in(editor).post("/posts/b/pin/", {"state": "on"})
    assert "Pin to" not in client.get("/posts/a/").text

    def pin(title):
        return api(editor).put(f"posts/{posts[title].pk}/pin/").status_code

    def home():
        return "".join(t for number in (1, 2, 3) for t in titles(client.get(f"/?page={number}")))

    assert pin("D") == pin("D") == 204
    assert home() == "DBGFECA" and client.get("/").text.count(">Pinned<") == 2
    assert [pin(title) for title in "ACEF"] == [204, 204, 204, 400]
    assert home() == "ECADBGF"
    update_post(posts["C"], status="private")
    api(editor).delete(f"posts/{posts['A'].pk}/pin/")
    assert titles(client.get("/")) == guest.listed("pins/") == ["E", "D", "B"]


@pytest.mark.parametrize(("kind", "path"), [("tag", "tags"), ("category", "categories")])
def test_old_names_addresses_feeds_and_follows_survive(kind, path, ann, bob, editor, api, client):
    def post_under(title, name):
        return make_post(title, **({"tags": [name]} if kind == "tag" else {"category": name}))

    def label(post):
        return post.tags.get() if kind == "tag" else post.category

    old, kept = label(post_under("A", "JS")), label(post_under("B", "Script"))
    for user, followed in ((ann, old), (bob, old), (bob, kept)):
        set_following(user, followed, True)
    pages, staff = signed_in(editor), api(editor)
    assert "already exists" in pages.post(f"/settings/{path}/js/", {"name": "script"}).text
    assert "another one" in pages.post(f"/settings/{path}/js/", {"into": "js"}).text
    pages.post(f"/settings/{path}/js/", {"name": "ES"})
    assert staff.post(f"{path}/es/merge/", {"into": "Script"}).json()["post_count"] == 2
    assert staff.patch(f"{path}/es/", {"name": "Repeated"}).status_code == 404
    assert staff.patch(f"{path}/script/", {"name": "脚本"}).json()["slug"] == "脚本"

    assert label(post_under("C", "js")) == kept
    now = f"/{path}/%E8%84%9A%E6%9C%AC/"
    for slug in ("js", "es", "script"):
        for rest in ("?page=1", "feed.xml"):
            answer = client.get(f"/{path}/{slug}/{rest}")
            assert (answer.status_code, answer.url) == (301, now + rest)
        assert staff.listed(f"posts/?{kind}={slug}") == ["C", "B", "A"]
    follows = Follow.objects.order_by("user__username").values_list("user", kind)
    assert list(follows) == [(ann.pk, kept.pk), (bob.pk, kept.pk)]
    assert label(post_under("D", "js!")).slug == "js-2"
    assert staff.patch(f"{path}/脚本/", {"name": "JS"}).json()["slug"] == "js"
    assert client.get(now).url == f"/{path}/js/"


def test_a_redirect_does_not_tell_the_new_name_of_a_drafts_tag(api, client):
    make_post(tags=["plan"], status="draft")
    owner = make_user("owner", is_staff=True, is_superuser=True)
    assert api(owner).patch("tags/plan/", {"name": "secret"}).status_code == 200
    for url in ("/tags/plan/", "/tags/plan/feed.xml", "/api/v1/tags/plan/"):
        assert client.get(url).status_code == 404


def test_later_imports_follow_renames_and_still_update(editor, api, tmp_path):
    def load(text):
        front = "title: A\ndate: 2020-01-01\ntags: [js, es]\ncategories: [Code]"
        (tmp_path / "blog").mkdir(exist_ok=True)
        (tmp_path / "blog/a.md").write_text(f"---\n{front}\n---\n{text}")
        command("import_posts", tmp_path / "blog")
        return Post.objects.get().revision

    load("one")
    api(editor).post("tags/js/merge/", {"into": "es"})
    api(editor).patch("categories/code/", {"name": "Programs"})
    assert [load(text) for text in ("one", "two", "three")] == [1, 2, 3]
    post = Post.objects.get()
    assert (post.body.strip(), post.category.name) == ("three", "Programs")
    assert [tag.name for tag in Tag.objects.all()] == [post.tags.get().name] == ["es"]
