import csv
import io

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from blogrec.accounts.models import User
from blogrec.behavior.event_files import read_events
from blogrec.behavior.models import Event, Kind
from blogrec.blog.models import Post
from blogrec.core.times import TimeReader
from tests.factories import like, make_post, make_user

HEADER = "user,post,event,time\n"
CLEAN = HEADER + "ann,p1,like,2024-03-25T10:00:00Z\n李雷,007,view,\n"
EXPECTED = {("ann", "p1", Kind.LIKE, 1711360800), ("李雷", "007", Kind.VIEW, None)}


@pytest.fixture
def load(run, write):
    return lambda content, *flags: run("import_events", write("events.csv", content), *flags)


def stored():
    return set(Event.objects.values_list("user__username", "post__key", "kind", "time"))


def test_events_create_their_users_and_posts(load, client):
    assert "Added 2 events, 2 users and 2 posts" in load(CLEAN, "--create-posts")
    assert stored() == EXPECTED
    ann, post = User.objects.get(username="ann"), Post.objects.get(key="p1")
    assert ann.is_active and not ann.has_usable_password()
    assert (post.like_count, post.reader_count, post.published_at) == (1, 0, None)
    assert client.get(post.get_absolute_url()).status_code == 200


def test_importing_again_adds_nothing(load):
    load(CLEAN, "--create-posts")
    assert "Added 0 events, 0 users and 0 posts" in load(CLEAN)
    assert stored() == EXPECTED
    assert Post.objects.get(key="p1").like_count == 1


def test_a_repeat_counts_once_at_its_earliest_time(load):
    post = make_post()
    like(make_user("ann"), post)
    times = [("ann", 1700000005), ("bob", 1700000009), ("bob", ""), ("bob", 1700000001)]
    load(HEADER + "".join(f"{user},{post.key},like,{time}\n" for user, time in times))
    assert {(user, time) for user, _, _, time in stored()} == {
        ("ann", 1700000005),
        ("bob", 1700000001),
    }
    assert Post.objects.get().like_count == 2


def test_a_header_alone_adds_nothing(load):
    assert "Read 0 rows. Added 0 events" in load(HEADER)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").rstrip(),
        "Exported events\n\n" + CLEAN.replace(",", "\t") + "\t\t\t\n\n",
        "Timestamp,Event Type,note,Post ID,User ID\n1711360800000, LIKE,,p1,ann\n,view,x,007,李雷",
        CLEAN.replace("2024-03-25T10:00:00Z", "25/03/2024 18:00 GMT+8"),
        CLEAN.replace("2024-03-25T10:00:00Z", "2024年3月25日 10:00"),
        CLEAN + CLEAN,
    ],
)
def test_a_file_as_people_save_it_reads_the_same(load, content):
    load(content, "--create-posts")
    assert stored() == EXPECTED


def test_a_time_with_no_zone_is_in_the_sites_and_the_date_order_can_be_given(load, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    load(HEADER + "ann,p1,view,01/02/2024 08:00", "--create-posts", "--date-order=dmy")
    assert Event.objects.get().time == 1706745600


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"bob,p1,share,", "'share' is not view, finish, like or favorite"),
        (b",p1,like,", "the user is missing"),
        (b"bob,p1,like,soon", "'soon' is not a time"),
        (b"bob,p1,like,01/02/2024", "could be day or month first"),
        (b"bob,p1,like,45376", "spreadsheet's day number"),
        (b"bob,p1,like,,extra", "more cells than the header's 4"),
        (b'bob,p1,like,"\ncat,p1,like,', "a quote is left open"),
        (b"b" * 151 + b",p1,like,", "over 150 characters"),
        (b"Jos\xe9,p1,like,", "not UTF-8"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(load, row, cause):
    with pytest.raises(CommandError, match=rf"events\.csv, line 4: .*{cause}"):
        load(CLEAN.encode() + row, "--create-posts")
    assert not (stored() or User.objects.exists() or Post.objects.exists())


def test_unknown_posts_are_refused_without_the_flag(load):
    with pytest.raises(CommandError, match=r"line 2: there is no post 'p1'.*--create-posts"):
        load(CLEAN)
    assert not User.objects.exists()


names = st.text("ab李,;\"'| 🍣", min_size=1, max_size=6).map(str.strip).filter(bool)
times = st.none() | st.integers(10**8, 4 * 10**9)


@given(st.lists(st.tuples(names, names, st.sampled_from(Kind), times)), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_saves_is_read_back(rows, separator):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(["user", "post", "event", "time"])
    writer.writerows((user, post, kind.name, time) for user, post, kind, time in rows)
    file.seek(0)
    assert read_events(file, TimeReader()).rows() == [
        (n, *row, False) for n, row in enumerate(rows, 2)
    ]
