import json

import pytest

from tests.factories import make_post, make_user

FIELDS = {
    ("post", "posts/"): ["title", "body", "category", "tags", "status"],
    ("patch", "me/"): ["nickname", "bio", "website", "email", "phone"],
    ("post", "me/password/"): ["old_password", "new_password"],
    ("post", "auth/register/"): ["username", "password", "nickname", "email"],
    ("post", "auth/token/"): ["username", "password"],
}


@pytest.fixture(autouse=True)
def no_rate_limits(settings):
    settings.RATELIMIT_ENABLE = False


@pytest.mark.parametrize(("method", "path"), FIELDS)
def test_wrong_values_name_their_field(member, method, path):
    for field in FIELDS[method, path]:
        for value in ["a\0b", {"a": 1}, [["a"]], [3], 3, True, "x" * 500_001]:
            response = getattr(member, method)(path, {field: value})
            assert response.status_code == 400
            assert all(isinstance(message, str) for message in response.json()[field])


@pytest.mark.parametrize(("method", "path"), FIELDS)
def test_unreadable_bodies(member, method, path):
    nested = ['{"status":' + "[" * depth + "]" * depth + "}" for depth in (1000, 100_000)]
    surrogates = json.dumps(dict.fromkeys(FIELDS[method, path], "\ud800"))
    for body in ["{", "[]", "null", "7", '{"title":NaN}', b"\xff", surrogates, *nested]:
        response = member.generic(method, path, body, "application/json")
        assert response.status_code == 400, body[:30]


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        ("title=T", "application/x-www-form-urlencoded", 201),
        ("title=T&is_page=true", "application/x-www-form-urlencoded", 201),
        ('{"title": "T", "is_page": 1}', "application/json", 400),
        ("title=T", "text/plain", 415),
        ("title=T&status=%2B2AA-", "application/x-www-form-urlencoded; charset=utf-7", 415),
        ("title=T", "multipart/form-data", 400),
        pytest.param("a=1&" * 2000, "application/x-www-form-urlencoded", 413, id="fields"),
        pytest.param(" " * 6 * 2**20, "application/json", 413, id="bytes"),
    ],
)
def test_body_formats(member, body, content_type, status):
    assert member.generic("POST", "posts/", body, content_type).status_code == status


def test_impossible_addresses_get_json_errors(api):
    admin = api(make_user(is_staff=True, is_superuser=True))
    make_post()
    templates = ["posts/{}/", "posts/{}/related/", "jobs/recommend/runs/{}/", "posts/?page={}"]
    for template in [*templates, "users/{}/", "tags/{}/", "jobs/{}/", "{}/"]:
        for value in ["9" * 30, "9" * 5000, "-1", "%0A", "%00", "%ED%A0%80"]:
            response = admin.get(template.format(value))
            assert (response.status_code, list(response.json())) == (404, ["detail"])
    assert admin.put(f"posts/{'9' * 30}/like/").status_code == 404
    for name in ["category", "tag", "author", "key", "ordering", "page_size"]:
        assert list(admin.get(f"posts/?{name}=%00").json()) == [name]
