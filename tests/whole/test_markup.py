import re

from bs4 import BeautifulSoup
from django.utils.html import escape

from blogrec.core.registry import JOBS
from tests.factories import command
from tests.whole.routes import MARKUP, access_table, address


def test_users_markup_stays_text_and_no_page_has_an_inline_script(site, client):
    for job in JOBS:
        command("run_job", job)
    showing = set()
    for route, rules in access_table().items():
        if route.startswith("/api/v1/") or "GET" not in rules:
            continue
        for role in rules["GET"] & {"owner", "staff"}:
            client.force_login(site.people[role])
            response = client.get(address(route, site), {"q": f"words {MARKUP}"}, follow=True)
            if "ml" not in response["Content-Type"]:
                continue
            assert "default-src 'self'" in response["Content-Security-Policy"]
            text = response.getvalue().decode()
            page = BeautifulSoup(text, "lxml" if "html" in response["Content-Type"] else "xml")
            assert not page.find("x-y"), route
            assert not page.select("script:not([src]):not([type='application/json'])"), route
            attributes = {name for tag in page.find_all() for name in tag.attrs}
            assert not [name for name in attributes if re.match("on[a-z]+$|hx-on", name)], route
            if escape(MARKUP) in text or "&lt;x-y" in text:
                showing.add(route)
    assert {"/", "/feed.xml", "/search/", "/dashboard/hits/", "/moderation/"} <= showing
