"""Using the friends pages and API as a person would."""

import html
import re

from blogrec.friends import actions
from tests.api import Api
from tests.pages import signed_in


def befriend(one, other):
    actions.send_request(one, other)
    actions.accept_request(other, one)


def press(user, action, person):
    """What the page says after the button."""
    response = signed_in(user).post(f"/friends/{person.pk}/{action}/", follow=True)
    return [str(message) for message in response.context["messages"]]


def on_page(user, path):
    response = signed_in(user).get(path)
    assert response.status_code == 200
    found = re.findall(r'<p class="person-note">@([^<]*)</p>', response.text)
    return [html.unescape(name) for name in found]


def in_api(user, path):
    return Api(user).listed(f"friends/{path}", "username")
