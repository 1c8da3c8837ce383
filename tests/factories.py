"""Ways to put users, posts and events in place through the product's own actions."""

import io

from django.core.management import call_command

from blogrec.accounts.models import User
from blogrec.behavior import actions as behavior
from blogrec.behavior.readers import Reader
from blogrec.blog import actions as blog
from blogrec.blog.models import Category

PASSWORD = "correct horse battery"


def make_user(username="reader", **fields):
    return User.objects.create_user(username, password=PASSWORD, **fields)


def make_post(title="A post", *, author=None, category=None, published_at=None, **fields):
    author = author or User.objects.get_or_create(username="writer")[0]
    fields = {"body": f"Text of {title}", "status": "published"} | fields
    if category:
        fields["category"] = blog.label_named(Category, category)
    post = blog.create_post(author, title=title, **fields)
    if published_at:
        post.published_at = published_at
        post.save()
    return post


def read(user, *posts):
    for post in posts:
        behavior.record_read(Reader(user), post)


def like(user, *posts):
    for post in posts:
        behavior.set_like(Reader(user), post, True)


def favorite(user, *posts):
    for post in posts:
        behavior.set_favorite(Reader(user), post, True)


def command(*arguments):
    """Run a management command and return its standard output."""
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()
