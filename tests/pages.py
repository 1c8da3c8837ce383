"""Reading a page as a visitor would."""

import html
import re

from django.db import connection
from django.test import Client

HTMX = {"HX-Request": "true"}


def signed_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def titles(response):
    """The titles of the listed posts, in order."""
    assert response.status_code == 200
    found = re.findall(r'class="post-title"[^>]*><a [^>]*>([^<]*)</a>', response.text)
    return [html.unescape(title) for title in found]


def queries(client, url):
    statements = []

    def note(execute, sql, *rest):
        # Under a second wrapper, `compiled` is only tracing a statement.
        if len(connection.execute_wrappers) == 1:
            statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        assert client.get(url).status_code == 200
    return len([sql for sql in statements if "SAVEPOINT" not in sql])


def react(client, post, kind, state="on", headers=None, **fields):
    return client.post(f"/posts/{post.slug}/{kind}/", {"state": state, **fields}, headers=headers)


def button(response, post, kind):
    """Whether the post's like or favorite button is pressed, and its count."""
    pattern = rf'id="{kind}-{post.pk}"[^>]*aria-pressed="(\w+)".*?class="count">(\d+)<'
    pressed, count = re.search(pattern, response.text, re.DOTALL).groups()
    return pressed == "true", int(count)


def hidden_fields(response, button):
    """What the form with this button would send besides."""
    (form, *_) = (
        form for form in re.findall(r"<form.*?</form>", response.text, re.S) if button in form
    )
    found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in found}
