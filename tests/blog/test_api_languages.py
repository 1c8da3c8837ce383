import pytest

from blogrec.accounts.models import User
from blogrec.follows.actions import set_following
from tests.factories import PASSWORD, make_post

ENGLISH, CHINESE = "This is the text of the post.", "这是文章的正文，写得很短。"


def state(response):
    assert response.status_code in (200, 201), response.content
    return response.json()["language"], response.json()["language_is_chosen"]


@pytest.fixture
def url(member):
    return f"posts/{member.post('posts/', {'title': 'Notes', 'body': ENGLISH}).json()['id']}/"


@pytest.mark.parametrize(
    ("spelling", "code"),
    [("zh", "zh-hans"), ("zh-CN", "zh-hans"), ("zh_Hant_TW", "zh-hans"), ("EN-us", "en")],
)
def test_spellings(member, spelling, code):
    assert state(member.post("posts/", {"title": "A", "language": spelling})) == (code, True)


@pytest.mark.parametrize("value", ["fr", "english please", 1, True, ["en"], {"a": 1}, "all"])
def test_other_languages_are_refused(member, url, value):
    refused = member.patch(url, {"language": value})
    assert (refused.status_code, list(refused.json())) == (400, ["language"])


@pytest.mark.parametrize("automatic", ["auto", "", None])
def test_a_choice_lasts_until_it_is_undone(member, url, automatic):
    assert state(member.patch(url, {"language": "en"})) == ("en", True)
    assert state(member.put(url, {"title": "笔记", "body": CHINESE})) == ("en", True)
    assert state(member.put(url, {"title": "笔记"}, format="multipart")) == ("en", True)
    assert state(member.patch(url, {"language": automatic})) == ("zh-hans", False)


def test_sending_a_post_back_whole_changes_only_what_was_changed(member, url):
    def send_back(**changes):
        return state(member.put(url, member.get(url).json() | changes))

    assert send_back() == ("en", False)
    assert send_back(body=CHINESE) == ("zh-hans", False)
    assert send_back(language="en") == ("en", True)
    assert send_back(title="笔记") == ("en", True)


def test_the_preview_reads_the_title_too(member):
    assert member.post("preview/", {"title": "新年好"}).json()["language"] == "zh-hans"


def test_filtering(member, guest):
    author = make_post("One", category="Food", tags=["tea"]).author
    make_post("二", body=CHINESE, category="Food", tags=["tea"])
    make_post("草稿", body=CHINESE, author=member.user, status="draft")
    make_post("Draft", author=member.user, status="draft")
    for others in ["", "ordering=hot", "category=food&ordering=hot", "tag=tea", "author=writer"]:
        assert guest.listed(f"posts/?language=zh-CN&{others}") == ["二"]
        assert guest.listed(f"posts/?language=en&{others}") == ["One"]
    assert len(guest.listed("posts/?language=")) == 2
    assert guest.get("posts/?language=fr").json() == {"language": ["Use en or zh-hans."]}
    assert member.listed("me/posts/?language=zh") == ["草稿"]
    set_following(member.user, author, True)
    assert member.listed("me/feed/?language=zh") == ["二"]


def test_an_accounts_languages(member):
    def languages(response):
        return response.json()["language"], response.json()["suggestion_language"]

    assert languages(member.get("me/")) == ("", "")
    member.patch("me/", {"language": "zh-CN", "suggestion_language": "all"})
    assert languages(member.patch("me/", {"bio": "Hi"})) == ("zh-hans", "all")
    assert member.post("posts/", {}).json() == {"title": ["该字段是必填项。"]}
    asked = member.post("posts/", {}, headers={"Accept-Language": "en"})
    assert asked.json() == {"title": ["This field is required."]}
    assert member.patch("me/", {"language": "all"}).status_code == 400
    undone = member.patch("me/", {"language": "", "suggestion_language": None})
    assert languages(undone) == ("", "")


@pytest.mark.parametrize(
    ("fields", "headers", "kept"),
    [
        ({}, {}, ""),
        ({}, {"Accept-Language": "zh-CN"}, "zh-hans"),
        ({"language": "en"}, {"Accept-Language": "zh-CN"}, "en"),
    ],
)
def test_registering(guest, fields, headers, kept):
    guest.post(
        "auth/register/", {"username": "new", "password": PASSWORD} | fields, headers=headers
    )
    assert User.objects.get().language == kept
