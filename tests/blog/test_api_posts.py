from datetime import timedelta

import pytest
from django.utils import timezone

from blogrec.blog.models import Category, Post, Tag
from tests.factories import favorite, like, make_post, make_user


def test_lists_latest_or_hot_without_bodies(guest):
    old = make_post("Old", published_at=timezone.now() - timedelta(days=1))
    make_post("New")
    make_post("Draft", status="draft")
    favorite(make_user(), old)
    assert guest.listed("posts/") == ["New", "Old"]
    assert guest.listed("posts/?ordering=hot") == ["Old", "New"]
    assert guest.get("posts/?ordering=best").status_code == 400
    assert not {"body", "html", "toc"} & guest.get("posts/").json()["results"][0].keys()


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ({"tag": "C++"}, ["Templates"]),
        ({"tag": "c-sharp"}, ["Async"]),
        ({"tag": "C"}, []),
        ({"category": "编程"}, ["Async", "Templates"]),
        ({"author": "ann"}, ["Async"]),
        ({"key": "site:templates"}, ["Templates"]),
        ({"category": "编程", "author": "writer"}, ["Templates"]),
    ],
)
def test_filters(guest, query, titles):
    make_post("Templates", category="编程", tags=["C++"])
    make_post("Async", category="编程", tags=["C#"], author=make_user("ann"))
    make_post("Soup")
    assert [post["title"] for post in guest.get("posts/", query).json()["results"]] == titles


def test_pages_are_bounded(guest):
    Post.objects.bulk_create(
        Post(key=n, slug=n, title=n, status="published") for n in map(str, range(105))
    )
    first = guest.get("posts/").json()
    assert (first["count"], len(first["results"])) == (105, 20)
    assert guest.listed(first["next"])[0] == "84"
    assert len(guest.listed("posts/?page_size=3")) == 3
    assert len(guest.listed("posts/?page_size=5000")) == 100
    assert guest.get("posts/?page=7").status_code == 404


def test_written_post_round_trips_and_has_a_page(member, client):
    Category.objects.create(name="Ops")
    sent = {"title": "上线🚀𠮷", "body": "# Intro\n\n<script>x</script>\n", "category": "Ops"}
    response = member.post("posts/", sent | {"tags": ["🍣", "🍺"]})
    assert response.status_code == 201
    post = member.get(response["Location"]).json()
    assert post.items() >= (sent | {"status": "published"}).items()
    assert sorted(post["tags"]) == ["🍣", "🍺"]
    assert post["author"]["username"] == "member"
    assert post["toc"] == [{"level": 1, "anchor": "h-intro", "text": "Intro"}]
    assert "<script" not in post["html"]
    assert post["url"].isascii()
    assert sent["title"] in client.get(post["url"]).text
    assert member.put(response["Location"], post).json()["category"] == "Ops"


def test_category_is_found_by_name_or_slug_and_can_be_cleared(member):
    make_post(category="Data Science")
    url = member.post("posts/", {"title": "T"})["Location"]
    for text in ["data science", "data-science"]:
        assert member.patch(url, {"category": text}).json()["category"] == "Data Science"
    assert member.patch(url, {"category": None}).json()["category"] is None


def test_refused_post_stores_nothing(member):
    response = member.post("posts/", {"title": "T", "category": "New", "tags": ["ok", "x" * 101]})
    assert response.json() == {
        "category": ["There is no category with this name or slug."],
        "tags": ["Ensure this field has no more than 100 characters."],
    }
    assert not (Post.objects.exists() or Category.objects.exists() or Tag.objects.exists())


def test_a_draft_is_private_until_published(member, guest):
    url = member.post("posts/", {"title": "T", "status": "draft", "tags": ["a"]})["Location"]
    edited = member.put(url, {"title": "Edited"}).json()
    assert (edited["title"], edited["status"], edited["tags"]) == ("Edited", "draft", ["a"])
    assert member.get(url).status_code == 200
    assert guest.get(url).status_code == 404
    member.patch(url, {"status": "published"})
    assert guest.listed("posts/") == ["Edited"]


def test_unpublished_post_is_gone_everywhere(api, member):
    post = make_post(category="Food", tags=["soup"])
    favorite(member.user, post)
    api(post.author).patch(f"posts/{post.pk}/", {"status": "draft"})
    for path in ["posts/", "me/favorites/", "recommendations/", "tags/"]:
        assert member.listed(path) == []
    for path in ["", "related/"]:
        assert member.get(f"posts/{post.pk}/{path}").status_code == 404
    assert member.post(f"posts/{post.pk}/like/").status_code == 404


@pytest.mark.parametrize("method", ["put", "patch", "delete"])
def test_only_the_author_changes_a_post(api, guest, member, method):
    post = make_post("Mine")
    request = (f"posts/{post.pk}/", {"title": "Theirs"})
    assert getattr(guest, method)(*request).status_code == 401
    assert getattr(member, method)(*request).status_code == 403
    assert guest.listed("posts/") == ["Mine"]
    getattr(api(post.author), method)(*request)
    assert guest.listed("posts/") == ([] if method == "delete" else ["Theirs"])


def test_counts_and_author_cannot_be_written(member):
    post = member.post("posts/", {"title": "T", "like_count": 9, "author": "x", "key": "k"}).json()
    assert (post["like_count"], post["author"]["username"], post["key"]) == (0, "member", "site:t")


def test_opening_a_post_counts_each_reader_once(guest, member, api):
    url = f"posts/{make_post().pk}/"
    api().head(url)
    api().get(url, HTTP_USER_AGENT="Baiduspider")
    counts = [caller.get(url).json()["reader_count"] for caller in [guest, guest, member, member]]
    assert counts == [1, 1, 2, 2]


def test_imported_post_has_no_author_date_or_category(member):
    post = Post.objects.create(key="42", title="Bare", status="published")
    like(member.user, post)
    shown = member.get(f"posts/{post.pk}/").json()
    assert [shown[name] for name in ["author", "published_at", "category"]] == [None] * 3
    assert member.listed("posts/?key=42", "liked") == [True]
    assert member.delete(f"posts/{post.pk}/").status_code == 403
