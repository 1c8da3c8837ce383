import pytest
from django.db import transaction
from django.test import Client

from tests.whole.routes import access_table, address, project_routes

TABLE = access_table()
PAGE_METHODS, API_METHODS = ["GET", "POST"], ["GET", "POST", "PUT", "PATCH", "DELETE"]


def test_every_route_is_in_the_table():
    assert set(project_routes()) == set(TABLE)


def was_let_in(response):
    """A 400 counts: the empty form was looked at."""
    assert response.status_code < 500
    to_sign_in = response.headers.get("Location", "").startswith(("/sign-in/?", "/admin/login/"))
    to_sign_in |= response.headers.get("Location") == "/sign-in/"
    return response.status_code not in (401, 403, 404, 405) and not to_sign_in


@pytest.mark.parametrize("role", ["guest", "other", "owner", "staff"])
def test_each_role_may_do_what_the_table_says_and_no_more(site, role, settings):
    settings.RATELIMIT_ENABLE = False
    signed_in = Client()
    if site.people[role]:
        signed_in.force_login(site.people[role])
    wrong = []
    for route, rules in TABLE.items():
        url, is_api = address(route, site), route.startswith("/api/")
        if is_api:
            offered = signed_in.options(url).headers.get("Allow", "")
            methods = [method for method in API_METHODS if method in offered or method in rules]
        else:
            # A page that only shows something may ignore the method.
            methods = PAGE_METHODS if "POST" in rules else ["GET"]
        for method in methods:
            client = Client()
            client.cookies.load({name: one.value for name, one in signed_in.cookies.items()})
            with transaction.atomic():
                response = client.generic(method, url)
                transaction.set_rollback(True)
            if was_let_in(response) != (role in rules.get(method, ())):
                wrong.append(f"{method} {route}: {response.status_code}")
    assert not wrong, "\n".join(wrong)
