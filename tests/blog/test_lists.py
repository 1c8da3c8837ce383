from datetime import timedelta

import pytest
from django.utils import timezone

from blogrec.blog.models import Post
from tests.factories import favorite, like, make_post, make_user, read
from tests.pages import queries, signed_in, titles

pytestmark = pytest.mark.django_db

PUBLIC_LISTS = ["/", "/hot/", "/for-you/", "/categories/food/", "/tags/soup/", "/@writer/"]


def days_ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.mark.parametrize(
    ("url", "order"),
    [
        ("/", ["New", "Loved", "Old"]),
        ("/tags/soup/", ["New", "Loved", "Old"]),
        ("/@writer/", ["New", "Loved", "Old"]),
        # 9 points a week ago are worth 4.5, a new post 1, and 9 points ten weeks ago 0.009.
        ("/hot/", ["Loved", "New", "Old"]),
        ("/categories/food/", ["Loved", "New", "Old"]),
    ],
)
def test_order(client, url, order):
    _, *loved = (
        make_post(title, category="Food", tags=["soup"], published_at=days_ago(age))
        for title, age in [("New", 0), ("Loved", 7), ("Old", 70)]
    )
    fan = make_user()
    like(fan, *loved)
    favorite(fan, *loved)
    assert titles(client.get(url)) == order


@pytest.mark.parametrize("url", ["/categories/food/", "/tags/soup/", "/@writer/"])
def test_a_list_holds_only_its_own_posts(client, url):
    make_post("Soup", category="Food", tags=["soup"])
    make_post("Rome", category="Travel", tags=["italy"], author=make_user())
    assert titles(client.get(url)) == ["Soup"]


def test_pages(client, settings):
    settings.PAGE_SIZE = 2
    for number in range(5):
        make_post(f"P{number}")
    assert 'rel="next" href="?page=2"' in client.get("/").text
    assert titles(client.get("/?page=2")) == ["P2", "P1"]
    assert titles(client.get("/?page=nonsense")) == ["P4", "P3"]
    assert titles(client.get("/?page=" + "9" * 30)) == ["P0"]


def test_for_you_leaves_out_own_and_read_posts_and_pages_do_not_overlap(settings):
    settings.PAGE_SIZE = 2
    user = make_user()
    make_post("P1", author=user)
    read(user, make_post("P2"))
    for title in "ABCD":
        make_post(title)
    first, second = (signed_in(user).get(f"/for-you/?page={number}") for number in (1, 2))
    assert sorted(titles(first) + titles(second)) == ["A", "B", "C", "D"]


def test_an_unpublished_post_is_gone_at_once():
    post = make_post("Secret", category="Food", tags=["soup", "hush"])
    kept = make_post("Kept", category="Food", tags=["soup"])
    fan = make_user()
    favorite(fan, post)
    readers = [signed_in(fan), signed_in(make_user("newcomer"))]
    urls = [*PUBLIC_LISTS, "/me/favorites/", "/topics/", kept.get_absolute_url()]
    for url in urls:
        assert any("hush" in (text := c.get(url).text) or "Secret" in text for c in readers), url

    signed_in(post.author).post("/me/posts/secret/unpublish/")

    for client in readers:
        assert client.get("/posts/secret/").status_code == 404
        assert client.get("/tags/hush/").status_code == 404
        for url in urls:
            text = client.get(url).text
            assert "Secret" not in text and "hush" not in text, url


def test_similar_tags_have_their_own_readable_pages(client):
    slugs = {"C": "c", "C++": "c-plus-plus", "C#": "c-sharp", "🍣": "🍣", "🍺": "🍺"}
    for name in slugs:
        make_post(f"About {name}", tags=[name])
    for name, slug in slugs.items():
        assert titles(client.get(f"/tags/{slug}/")) == [f"About {name}"]


def test_topics_link_to_categories_and_tags_in_use(client):
    make_post(category="Food", tags=["soup"])
    make_post("Draft", category="Plans", status="draft")
    text = client.get("/topics/").text
    assert 'href="/categories/food/"' in text and 'href="/tags/soup/"' in text
    assert "Plans" not in text


def test_an_author_page_keeps_contact_details_private(client):
    user = make_user("a/b 王?", bio="<b>Hi</b>", email="me@blog.example", phone="13900001111")
    text = client.get(user.get_absolute_url()).text
    assert "&lt;b&gt;Hi&lt;/b&gt;" in text
    assert "me@blog.example" not in text and "13900001111" not in text


@pytest.mark.parametrize("url", ["/@nobody/", "/@banned/", "/tags/none/", "/categories/none/"])
def test_unknown_lists(client, url):
    make_user("banned", is_active=False)
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("url", ["/", "/hot/", "/for-you/"])
def test_a_post_with_only_a_title_is_listed(client, url):
    Post(title="长" * 1000, status="published").save()
    page = client.get(url)
    assert titles(page) == ["长" * 1000]
    assert "None" not in page.text


def test_an_empty_site_says_what_to_do(client):
    text = client.get("/").text
    for step in ["set-up link", "createsuperuser", "serve --demo"]:
        assert step in text
    make_user(is_staff=True)
    assert "Register and write" in client.get("/").text
    assert "Nothing new to suggest" in client.get("/for-you/").text
    assert "No topics yet" in client.get("/topics/").text


@pytest.mark.parametrize("url", [*PUBLIC_LISTS, "/topics/", "/me/", "/me/favorites/", "/me/write/"])
def test_more_rows_take_no_more_queries(url):
    user = make_user()
    client = signed_in(user)

    def queries_after_adding(numbers):
        for n in numbers:
            make_post(f"Soup {n}", category="Food", tags=["soup", f"t{n}"])
            make_post(f"Mine {n}", author=user, category=f"c{n}")
            favorite(user, make_post(f"Kept {n}", author=make_user(f"u{n}"), tags=[f"k{n}"]))
        client.get(url)  # The first read of a post is stored.
        return queries(client, url)

    assert queries_after_adding(range(4)) >= queries_after_adding(range(4, 7))
