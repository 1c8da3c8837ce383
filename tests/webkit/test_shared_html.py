"""Nothing of one visitor reaches HTML that another is given, whatever a template asks for."""

import pytest
from django.http import HttpRequest

from blogrec.webkit.shared_html import shared_html, shared_page
from tests.factories import make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db

NOSY = "[{{ user.username }}|{{ request.user }}|{{ request.COOKIES }}|{{ request.session.items }}|"
NOSY += "{{ request.META.HTTP_X_SECRET }}|{{ perms.blog.add_post }}]"


@pytest.fixture
def templates(settings, tmp_path):
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [tmp_path]}]
    return tmp_path


def request_by(name):
    client = signed_in(make_user(name, is_superuser=True))
    return client.get("/topics/", headers={"X-Secret": name}).wsgi_request


def test_a_template_finds_no_visitor_to_ask(templates):
    (templates / "nosy.html").write_text(NOSY + "{{ request.path }} {{ mine }}")
    for name in ("ann", "bob"):
        request, parts = request_by(name), {"mine": f"<{name}>"}
        page = shared_page(request, "nosy.html", {}, parts).text
        assert page == f"[||{{}}|||False]/topics/ &lt;{name}&gt;"
        assert shared_html(request, "nosy.html", {}, parts) == f"[|||||] &lt;{name}&gt;"


def test_values_and_loaders_cannot_carry_the_visitor_in():
    request = request_by("ann")
    for value in (request, request.user, (1, request.user)):
        with pytest.raises(TypeError, match="Values are"):
            shared_html(request, "404.html", {"who": value})
    for load in (lambda _: [{"who": request.user}], HttpRequest().get_full_path):
        with pytest.raises(TypeError, match="plain function"):
            shared_page(request, "404.html", {}, {}, load)
