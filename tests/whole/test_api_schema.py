import re
import uuid
from collections import defaultdict

import yaml

from tests.factories import command, make_post, make_user


def test_schema_is_valid_without_warnings_and_describes_errors():
    schema = yaml.safe_load(command("spectacular", "--validate", "--fail-on-warn"))
    responses = schema["paths"]["/api/v1/posts/{id}/"]["patch"]["responses"]
    assert " ".join(sorted(responses)) == "200 400 401 403 404 409 413 414 415 429"
    assert {} in schema["paths"]["/api/v1/posts/"]["get"]["security"]
    assert "Retry-After" in responses["429"]["headers"]
    assert {} in schema["paths"]["/api/v1/site/"]["get"]["security"]
    assert "content" in schema["paths"]["/api/v1/reports/"]["post"]["responses"]["404"]
    upload = schema["paths"]["/api/v1/images/"]["post"]["requestBody"]
    assert list(upload["content"]) == ["multipart/form-data"]
    # With no mail server, and for someone else's suggestions.
    assert "content" in schema["paths"]["/api/v1/me/mail/"]["get"]["responses"]["404"]
    assert "content" in schema["paths"]["/api/v1/recommendations/"]["get"]["responses"]["403"]
    assert (
        "format"
        not in schema["components"]["schemas"]["Account"]["properties"]["unconfirmed_email"]
    )


def test_schema_is_served_and_every_route_answers_options(api, guest):
    paths = guest.get("/api/schema/?format=json").json()["paths"]
    assert "/api/v1/recommendations/" in paths
    assert guest.get("/api/schema/?lang=xx").status_code == 404
    admin = make_user(is_staff=True, is_superuser=True)
    values = {"id": make_post(author=admin).pk, "name": "recommend", "slug": "a", "username": "a"}
    values = defaultdict(lambda: 1, values, key=uuid.uuid4())
    for path in paths:
        assert api(admin).options(path.format_map(values)).status_code == 200, path
        assert guest.options(path.format_map(values)).status_code in (200, 401), path


def test_docs_page_uses_only_the_sites_own_scripts(guest):
    page = guest.get("/api/docs/").text
    sources = re.findall(r'<script src="(/[^/][^"]+)"></script>', page)
    assert len(sources) == page.count("<script") == 3
    assert all(guest.get(source).status_code == 200 for source in sources)
    assert "//" not in page


def test_index_links_lead_somewhere(guest):
    links = guest.get("/api/v1/").json()
    assert links["posts"] == "http://testserver/api/v1/posts/"
    assert {guest.get(url).status_code for url in links.values()} == {200, 401, 405}
