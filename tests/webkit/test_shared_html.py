"""Nothing of one visitor reaches HTML that another is given, whatever a template asks for."""

import pytest
from django.http import HttpRequest
from django.template import Context, Template
from django.utils.html import escape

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


def test_a_shared_stretch_sees_only_its_values_and_escapes_its_parts():
    text = "{% shared a=a fill b=b %}{{ a }} {{ b }} {{ user }}{{ csrf_token }}{% endshared %}"
    template = Template("{% load shared %}" + text)
    for a, b, token in (("x", "<", "1"), ("x", "&", "2"), ("y", 0, "3")):
        context = Context({"a": a, "b": b, "user": "ann", "csrf_token": token})
        assert template.render(context) == f"{a} {escape(b)} {token}"
    with pytest.raises(TypeError):
        template.render(Context({"a": object()}))
