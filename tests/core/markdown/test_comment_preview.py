from bs4 import BeautifulSoup

from blogrec.comments.models import Comment
from tests.factories import make_post
from tests.pages import signed_in

TEXT, HTML = "**好** a<b\nc", "<p><strong>好</strong> a&lt;b<br>\nc</p>\n"


def test_a_preview_stores_nothing_and_keeps_the_form(db, settings):
    settings.RATELIMIT_ENABLE = True
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"comment": "1/h"}
    post = make_post()
    (first := Comment(post=post, author=post.author, body="First")).save()
    client, reply = signed_in(post.author), {"body": TEXT, "parent": first.pk}
    for path in (f"/comments/{first.pk}/edit/", "/posts/a-post/comment/"):
        text = client.post(path, reply | {"preview": ""}).text
        page = BeautifulSoup(text, "lxml")
        assert HTML in text and page.textarea.text.strip() == TEXT
        assert page.select_one("[name=parent]")["value"] == str(first.pk)
    answer = client.post("/api/v1/comments/preview/", {"body": TEXT}, "application/json")
    assert answer.json() == {"html": HTML}
    assert Comment.objects.get().body == "First"

    client.post("/posts/a-post/comment/", reply)
    assert first.replies.get().html == HTML
