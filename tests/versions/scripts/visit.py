"""Answers with what a guest, staff and the author that `write` made are shown."""

import hashlib
import io

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client

author = given["author"]  # noqa: F821
guest, browser, staff = (Client(headers={"Host": "localhost"}) for _ in range(3))
browser.cookies["sessionid"] = author["session"]
staff.force_login(get_user_model().objects.get(username="demo-admin"))


def get(client, path, **headers):
    response = client.get(path, headers=headers)
    assert response.status_code == 200, (path, response.status_code)
    return response


def posts(path, client=guest, **headers):
    found = []
    while path:
        page = get(client, path, **headers).json()
        found += [[post[key] for key in ("url", "title", "like_count")] for post in page["results"]]
        path = page["next"]
    return found


def printed(*command):
    call_command(*command, stdout=(output := io.StringIO()))
    return output.getvalue()


def digest(client, path):
    return hashlib.sha256(get(client, path).getvalue()).hexdigest()


public = posts("/api/v1/posts/?page_size=100")
for path in ("/", "/hot/", "/for-you/", "/feed.xml", *(url for url, *_ in public[::20])):
    get(guest, path)
get(staff, "/admin/")
assert guest.get(author["draft"]["page"]).status_code == 404
assert "𠮷 🦓" in get(browser, author["draft"]["page"]).text
assert get(guest, "/api/v1/recommendations/").json()["results"]
assert printed("recommend", "--user=demo-reader").count("demo-reader") == 10

signing_in = guest.post("/api/v1/auth/token/", author["login"], "application/json")
answer = {
    "posts": public,
    "own posts": posts("/api/v1/me/posts/", Authorization=f"Token {author['token']}"),
    "token": signing_in.json()["token"],
    "images": [digest(guest, author["public"]["image"]), digest(browser, author["draft"]["image"])],
    "found": posts("/api/v1/search/?q=okapi")[:1],
    # Today's row is left out, since midnight may pass.
    "traffic": printed("report", "traffic").splitlines()[:15],
    "phones": printed("report", "phone-share"),
    "friends": printed("suggest_friends", "--user=demo-reader"),
}
