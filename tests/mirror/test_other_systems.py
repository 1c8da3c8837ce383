import pytest
from django.contrib.auth.models import Permission

from blogrec.accounts.models import User
from blogrec.behavior.models import Event, Kind
from blogrec.blog.models import Post
from blogrec.friends import actions as friends
from tests.factories import command, like, make_post, make_user
from tests.mirror.blog import BREAD, STARS


def holder(codename, **fields):
    user = make_user(f"{codename}-{len(fields)}", **fields)
    user.user_permissions.add(Permission.objects.get(codename=codename))
    return user


def stored():
    return set(Event.objects.values_list("user__username", "kind", "time"))


def test_a_batch_is_stored_once_as_json_or_csv(api, member, guest, post):
    sender = api(holder("add_event"))
    rows = [
        {"user": "new", "post": post.key, "event": "Like", "time": "2024-01-01T08:00:00+08:00"},
        {"user_id": 7, "post": post.key, "event": "view", "timestamp": 1700000000},
        {"user": "member", "post": post.key, "event": "favorite"},
    ]
    assert [one.post("events/", rows).status_code for one in (guest, member)] == [401, 403]
    assert sender.post("events/", rows).json() == {"rows": 3, "events": 3, "users": 2}
    assert sender.post("events/", {"events": rows}).json() == {"rows": 3, "events": 0, "users": 0}
    assert sender.post("events/", []).json() == {"rows": 0, "events": 0, "users": 0}
    table = f"\ufeffPost;User;Event;Time\r\n\r\n{post.key};7;like;02/01/2024\r\n".encode()
    assert sender.generic("POST", "events/?date_order=dmy", table, "text/csv").status_code == 200
    assert stored() == {
        ("new", Kind.LIKE, 1704067200),
        ("7", Kind.VIEW, 1700000000),
        ("member", Kind.FAVORITE, None),
        ("7", Kind.LIKE, 1704153600),
    }
    assert Post.objects.values_list(*Post.COUNTERS).get() == (1, 2, 1)


def test_one_bad_row_stores_nothing(api, post):
    sender, good = api(holder("add_event")), {"user": "new", "post": post.key, "event": "view"}
    faults = [{"post": "none"}, {"event": "buy"}, {"time": "soon"}, {"user": ""}, {"user": "a\0"}]
    faults += [{"user": ["a"]}, {"user": "a" * 200}, {"time": True}]
    for row in [*(good | fault for fault in faults), None, "text"]:
        answer = sender.post("events/", [good, row])
        assert (answer.status_code, answer.json()["events"][0][:6]) == (400, "row 2:"), row
        assert "--create" not in answer.text
    for body in ([good, good | {"user": "NEW"}], good, "text"):
        assert sender.post("events/", body).status_code == 400
    for table in (b"\xff", f"user,post,event\nnew,{post.key},view\nnew,,view".encode()):
        assert sender.generic("POST", "events/", table, "text/csv").status_code == 400
    assert sender.post("events/", [good] * 10_001).status_code == 413
    assert not stored() and not User.objects.filter(username="new").exists()


@pytest.mark.django_db
def test_staff_get_a_users_public_suggestions(api, guest, ann, bob):
    friends.send_request(ann, bob)
    friends.send_request(bob, ann)
    close = [make_post(f"Close {n}", body=BREAD, author=bob, status="friends") for n in (1, 2)]
    read, *_ = [make_post(f"Open {n}", body=text) for n, text in enumerate([BREAD, BREAD, STARS])]
    like(ann, read, close[0])
    command("run_job", "recommend")
    own = api(ann).listed("recommendations/")
    assert "Close 2" in own
    staff, path = api(holder("view_event", is_staff=True)), "recommendations/?user=ann"
    assert (
        staff.listed(path) == [title for title in own if title != "Close 2"] == ["Open 1", "Open 2"]
    )
    assert "Close" not in staff.get(path).text
    others = [guest, api(bob), api(holder("view_event")), api(make_user("editor", is_staff=True))]
    assert [one.get(path).status_code for one in others] == [401, 403, 403, 403]
    for name, status in (("nobody", 404), ("", 400), ("%00", 400)):
        assert staff.get(f"recommendations/?user={name}").status_code == status
