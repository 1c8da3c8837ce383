from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blogrec.comments import actions
from blogrec.comments.models import Comment, recount
from blogrec.friends.actions import block
from tests.browser import open_page
from tests.comments.talk import count, say, thread, told
from tests.factories import make_post, make_user
from tests.pages import queries, signed_in


def test_replies_follow_what_they_answer(post, ann, bob):
    first = say(ann, post, "first")
    say(bob, post, "second")
    say(ann, post, "deeper", say(bob, post, "reply", first))
    say(bob, post, "later reply", first)
    assert thread(post) == ["first", ">reply", ">>deeper", ">later reply", "second"]
    assert count(post) == 5


def test_each_person_is_told_once_and_never_of_their_own_words(post, ann, bob):
    question = say(ann, post, "question")
    say(bob, post, "me too", question)
    answer = say(post.author, post, "answer", question)
    thanks = say(ann, post, "thanks", answer)
    assert told(ann) == [("reply", "bob"), ("reply", "writer")]
    assert told(post.author) == [("comment", "ann"), ("comment", "bob"), ("reply", "ann")]
    signed_in(ann).post(f"/comments/{thanks.pk}/delete/")
    assert told(post.author) == [("comment", "ann"), ("comment", "bob")]


def test_markup_is_sanitized_and_loads_nothing(post, ann):
    body = '**你好。**𠮷\n好![a](/b) <script>x</script><img src="/a"><a id="main" onclick="x">c</a>'
    rel = 'rel="nofollow ugc noopener noreferrer"'
    assert say(ann, post, body).html == (
        f'<p><strong>你好。</strong>𠮷<br>\n好!<a href="/b" {rel}>a</a> '
        f'&lt;script&gt;x&lt;/script&gt;&lt;img src="/a"&gt;<a {rel}>c</a></p>\n'
    )


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"body": " "}, "required"),
        ({"body": "<br>"}, "Nothing would be shown"),
        ({"body": "x" * 20_001}, "at most 20000"),
        ({"body": "kept", "parent": "9" * 30}, "no longer there"),
    ],
    ids=["blank", "invisible", "long", "no parent"],
)
def test_a_refused_comment_says_why_and_keeps_its_text(post, ann, fields, error):
    page = signed_in(ann).post("/posts/hello/comment/", fields).text
    assert error in page and fields["body"].strip("<>") in page
    assert not Comment.objects.exists()


def test_signing_out_or_a_limit_loses_no_text(post, ann, client, settings, monkeypatch):
    refused = client.post("/posts/hello/comment/", {"body": "my words"})
    assert refused.status_code == 403 and "my words" in refused.text
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"comment": "2/d"}
    monkeypatch.setattr(actions, "MAX_PER_POST", 1)
    say(ann, post, "one")
    for error in ["up to 1 comments", "too fast"]:
        page = signed_in(ann).post("/posts/hello/comment/", {"body": "my words"}).text
        assert error in page and "my words" in page


def test_a_double_click_posts_once(post, ann):
    assert say(ann, post, "hi") == say(ann, post, "hi")


def test_only_the_author_edits_and_the_posts_author_may_delete(post, ann, bob):
    comment = say(ann, post, "typo")
    edit, delete = f"/comments/{comment.pk}/edit/", f"/comments/{comment.pk}/delete/"
    assert signed_in(post.author).post(edit, {"body": "x"}).status_code == 403
    assert signed_in(bob).post(delete).status_code == 403
    assert "typo" in signed_in(ann).get(edit).text
    assert ">edited<" in signed_in(ann).post(edit, {"body": "fixed"}, follow=True).text
    assert "fixed" in signed_in(post.author).get(delete).text
    assert thread(post) == ["fixed"]
    signed_in(post.author).post(delete)
    assert (thread(post), count(post)) == ([], 0)


def test_a_deleted_comment_leaves_a_blank_only_while_it_has_replies(post, ann, bob):
    first = say(ann, post, "regretted")
    reply = say(bob, post, "reply", first)
    signed_in(ann).post(f"/comments/{first.pk}/delete/")
    assert (thread(post), count(post)) == (["-", ">reply"], 1)
    assert Comment.objects.values_list("author", "body", "html").get(pk=first.pk) == (None, "", "")
    signed_in(bob).post(f"/comments/{reply.pk}/delete/")
    assert not Comment.objects.exists()


def test_a_block_hides_both_from_each_other(post, ann, bob, api):
    by_ann = say(ann, post, "ann's")
    say(post.author, post, "answer", by_ann)
    say(bob, post, "bob's")
    post.comments.create(guest_name="A guest", body="guest's")
    block(ann, bob)
    assert thread(post, ann) == ["ann's", ">answer", "guest's"]
    assert thread(post, bob) == ["-", ">answer", "bob's", "guest's"]
    assert len(thread(post)) == 4
    reply = api(bob).post(f"posts/{post.pk}/comments/", {"body": "x", "parent": by_ann.pk})
    assert list(reply.json()) == ["parent"]
    for path in [f"comments/{by_ann.pk}/", "users/ann/", "/@ann/"]:
        assert signed_in(bob).get(path if "@" in path else f"/api/v1/{path}").status_code == 404
    assert api(ann).get("users/bob/").status_code == 404


@pytest.mark.parametrize("status", ["draft", "private", "friends"])
def test_comments_are_as_hidden_as_their_post(post, ann, bob, api, status):
    comment = say(ann, post, "hi")
    post.status = status
    post.save()
    for path in [f"posts/{post.pk}/comments/", f"comments/{comment.pk}/"]:
        assert api(bob).get(path).status_code == 404
    assert signed_in(bob).post("/posts/hello/comment/", {"body": "x"}).status_code == 404


def test_the_post_page_reads_a_thread_in_two_queries(post, ann, bob, client):
    readers = [client, signed_in(ann)]
    for reader in readers:
        reader.get("/posts/hello/")
    with CaptureQueriesContext(connection) as captured:
        readers[1].get("/posts/hello/")
    # Suggestions may still read the reader's own comments elsewhere.
    assert not any("readable" in query["sql"] for query in captured)
    without = [queries(reader, "/posts/hello/") for reader in readers]
    parent = None
    for number in range(6):
        parent = post.comments.create(author=[ann, bob][number % 2], body="x", parent=parent)
    # An account had asked already whether it has a held comment there.
    with_thread = [queries(reader, "/posts/hello/") for reader in readers]
    assert with_thread == [without[0] + 2, without[1] + 1]


def test_a_very_deep_thread_is_paged_and_a_link_finds_its_page(post, ann):
    Comment.objects.bulk_create(
        Comment(pk=n, post=post, author=ann, parent_id=n - 1 or None, html=f"<p>{n}</p>")
        for n in range(1, 1101)
    )
    recount([post.pk])
    assert thread(post)[:5] == ["1", ">2", ">>3", ">>>4", ">>>5"]
    linked = thread(post, url=Comment.objects.get(pk=1051).get_absolute_url())
    assert linked == [f">>>{n}" for n in range(1051, 1101)]
    assert thread(post, url="/posts/hello/?page=2&comment=nonsense")[0] == ">>>51"


def test_through_the_api(post, ann, bob, api, guest):
    path = f"posts/{post.pk}/comments/"
    assert guest.post(path, {"body": "x"}).status_code == 401
    first = api(ann).post(path, {"body": "*one*"}).json()
    assert (first["html"], first["author"]["username"]) == ("<p><em>one</em></p>\n", "ann")
    reply = api(bob).post(path, {"body": "two", "parent": first["id"]}).json()
    other = make_post()
    elsewhere = api(bob).post(f"posts/{other.pk}/comments/", {"body": "x", "parent": first["id"]})
    assert elsewhere.status_code == 400
    assert api(ann).patch(f"comments/{reply['id']}/", {"body": "x"}).status_code == 403
    assert not api(bob).patch(f"comments/{reply['id']}/", {}).json()["edited_at"]
    assert api(bob).patch(f"comments/{reply['id']}/", {"body": "2"}).json()["edited_at"]
    assert api(ann).delete(f"comments/{first['id']}/").status_code == 204
    blank, kept = guest.get(path).json()["results"]
    assert (blank["comment"], kept["depth"], kept["comment"]["body"]) == (None, 1, "2")


def test_comments_made_at_once_are_all_counted(transactional_db, post):
    def write(user):
        for number in range(3):
            actions.add_comment(user, post, f"comment {number}")
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, [make_user(f"user{number}") for number in range(6)]))
    assert count(post) == 18


def test_replying_in_a_browser_without_scripts(live_server, post, ann, bob):
    say(bob, post, "A question")
    session = signed_in(ann).cookies["sessionid"].value
    with open_page(live_server, java_script_enabled=False) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.goto("/posts/hello/")
        page.get_by_text("Reply", exact=True).click()
        page.get_by_label("Your reply").fill("An answer")
        page.get_by_role("button", name="Post the reply").click()
        assert page.locator(".comment.depth-1:target .prose").inner_text().strip() == "An answer"
