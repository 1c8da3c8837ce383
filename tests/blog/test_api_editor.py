import uuid

from blogrec.blog import autosaves
from tests.blog.pictures import upload
from tests.factories import make_post, make_user


def test_a_stale_revision_changes_nothing(member):
    post = member.post("posts/", {"title": "First"}).json()
    url, opened = f"posts/{post['id']}/", {"revision": post["revision"]}
    assert member.patch(url, opened | {"title": "Second"}).json()["revision"] == 2
    assert member.patch(url, opened | {"title": "Third"}).status_code == 409
    assert member.get(url).json()["title"] == "Second"


def test_scheduling_and_clearing_the_time(member, guest):
    post = member.post("posts/", {"title": "Later", "published_at": "2999-01-01T00:00Z"}).json()
    assert guest.listed("posts/") == []
    url = f"posts/{post['id']}/"
    assert member.patch(url, {"published_at": "9999-12-31T00:00Z"}).status_code == 400
    assert member.patch(url, {"published_at": None}).json()["published_at"]
    assert guest.listed("posts/") == ["Later"]


def test_an_uploaded_image_becomes_a_cover(api, member, guest):
    assert guest.post("images/", {"file": upload()}, "multipart").status_code == 401
    assert "file" in member.post("images/", {"file": upload(b"MZ")}, "multipart").json()
    image = member.post("images/", {"file": upload()}, "multipart").json()
    assert member.post("posts/", {"title": "A", "cover": "/media/x.png"}).status_code == 400
    member.post("posts/", {"title": "A", "cover": image["url"]})
    assert guest.listed("posts/", "cover") == member.listed("images/", "url") == [image["url"]]
    assert api(make_user()).delete(f"images/{image['id']}/").status_code == 404


def test_preview_suggests_public_tags_that_the_text_mentions(member):
    make_post(tags=["C", "C++", "Go", "数据库", "Docker", "Django"])
    make_post(tags=["good"], status="draft")
    draft = {"title": "数据库", "body": "用C++写, a **good** docker", "tags": ["DOCKER"]}
    preview = member.post("preview/", draft).json()
    assert "<strong>good</strong>" in preview["html"]
    assert preview["suggested_tags"] == ["数据库", "C++"]
    typing = member.post("preview/", draft | {"tag_prefix": "dj"}).json()
    assert typing["suggested_tags"][0] == "Django"


def test_autosaves_are_private_and_bounded(api, member, monkeypatch):
    monkeypatch.setattr(autosaves, "KEPT_PER_AUTHOR", 2)
    for title in "abc":
        member.put(url := f"me/autosaves/{uuid.uuid4()}/", {"values": {"title": title}})
    assert member.listed("me/autosaves/") == ["c", "b"]
    assert member.get(url).json()["values"] == {"title": "c"}
    assert api(make_user()).get(url).status_code == 404
    assert member.delete(url).status_code == 204


def test_only_staff_change_the_site(api, member, guest):
    assert member.patch("site/", {"name": "Mine"}).status_code == 403
    api(make_user(is_staff=True, is_superuser=True)).patch("site/", {"name": "Ours"})
    assert guest.get("site/").json()["name"] == "Ours"
