import gzip

import pytest
from django.core.management import CommandError

from analytics.browsing import HitSearch
from analytics.logs import reading
from analytics.models import Shard, logs_folder
from tests.analytics.logs import BAIDU, CHROME, IPHONE, View, access, at, counted

pytestmark = pytest.mark.usefixtures("plain_addresses")

LINES = [access(f"2024-05-17T10:{minute:02}") for minute in range(20)]


def stored(*fields):
    return [tuple(hit[field] for field in fields) for hit in reversed(HitSearch().newest(100))]


def test_views_are_successful_gets_of_pages_by_people(imported):
    imported(
        [
            access(request="GET /a?file=x.png"),
            access(status=304),
            access(agent=IPHONE),
            access(request="GET /logo.PNG?v=2", address="203.0.113.8"),
            access(request="POST /a"),
            access(request="HEAD /a"),
            access(status=301),
            access(status=404),
            access(request="-", status=400, agent="-"),
            access(agent=BAIDU, address="203.0.113.9"),
        ]
    )
    assert counted() == {"2024-05-17": [3, 2, 2, 1, 2, 10, 1]}


def test_whatever_follows_the_status_is_a_hit(imported):
    start = '203.0.113.7 - ann lee [17/May/2024:18:00:0{} +0800] "GET /{} HTTP/1.1" 200'
    endings = ["", " 512", ' - "-" "cut', r' 5 "-" "a \"b\"" "198.51.100.1" 0.003', " | 1 | 2"]
    lines = [start.format(n, n) + f"{ending}\n" for n, ending in enumerate(endings)]
    imported([*lines, "blog.example:443 " + access("2024-05-17T11:00", "2001:DB8::7")])
    assert stored("url", "agent") == [
        *[("/0", ""), ("/1", ""), ("/2", "cut")],
        *[("/3", r"a \x22b\x22"), ("/4", ""), ("/a", CHROME)],
    ]
    assert stored("time", "address")[::5] == [
        (at("2024-05-17T10:00"), "203.0.113.7"),
        (at("2024-05-17T11:00"), "2001:db8::7"),
    ]


def test_a_title_can_hold_the_separator_and_addresses_have_one_spelling(imported):
    spellings = ["[2001:db8::7]:443", "::ffff:203.0.113.7", "0:0:0:0:0:0:0:1"]
    imported(
        View(at(f"2024-05-17T0{n}:00"), address=address, title="甲|乙||丙")
        for n, address in enumerate(spellings)
    )
    assert stored("address") == [("2001:db8::7",), ("203.0.113.7",), ("::1",)]
    assert set(stored("title", "visitor", "screen")) == {("甲|乙||丙", "ann", "1920x1080")}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: b"\0" * 50 + text.replace("\n", "\n\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: "".join(reversed(LINES)).encode(),
    ],
)
def test_another_copy_of_a_log_adds_nothing(imported, saved):
    assert "added 20 hits" in imported(LINES)
    assert "added 0 hits; skipped 20 lines seen before and 0 bad" in imported(saved("".join(LINES)))


@pytest.mark.parametrize("chunk_length", [32_000_000, 1000])
@pytest.mark.parametrize(
    ("files", "hits"),
    [
        pytest.param([LINES[:1], LINES[:2], LINES[:9], LINES], 20, id="grown"),
        pytest.param([LINES, LINES[:2], LINES[-2:]], 20, id="head and tail"),
        pytest.param([LINES[:12], LINES[8:]], 20, id="overlapping"),
        pytest.param([LINES[10:], LINES[:10], LINES], 20, id="joined"),
        pytest.param([LINES[:1] * 9, LINES[:1] * 30, LINES[:1] * 30], 30, id="identical lines"),
        pytest.param([LINES[:10], LINES[9:], LINES[9:]], 21, id="rotated between twins"),
    ],
)
def test_only_new_lines_are_added(imported, monkeypatch, chunk_length, files, hits):
    monkeypatch.setattr(reading, "CHUNK_LENGTH", chunk_length)
    for lines in files:
        imported(lines)
    assert sum(shard.hits for shard in Shard.objects.all()) == hits


@pytest.mark.parametrize("kept", [30, 68, 100, -2])
def test_a_last_line_cut_short_is_reported_and_counted_once_it_is_whole(imported, kept):
    notes = imported([*LINES[:3], LINES[3][:kept]])
    assert "added 3 hits" in notes
    assert "line 4: it is cut short" in notes
    assert "added 2 hits" in imported(LINES[:5])


def test_a_tracker_line_cut_within_its_address_is_not_counted_twice(imported):
    line = str(View(at("2024-05-17"), address="203.0.113.77"))
    imported([line[:-2]])
    assert "added 0 hits" in imported([line])


def test_bad_lines_are_counted_and_the_first_few_shown(imported, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_LENGTH", 200)
    view = View(at("2024-05-17"))
    lines = [
        "x" * 200_000 + "\n",
        LINES[0].replace("17/May", "31/Feb"),
        "\n",
        access(address="999.0.0.1"),
        view._replace(time=at("1970-01-02")),
        str(view).replace("1_1_", "1-"),
        view._replace(visitor=""),
        "hello\n",
        LINES[0],
    ]
    assert imported(lines).splitlines()[1:] == [
        "  line 1: it has over 65,536 characters",
        "  line 2: its time is not like 17/May/2015:10:05:03 +0000",
        "  line 4: its address is not an IP address",
        "  line 5: its time is not within 1990 to 2099",
        "  line 6: its session is not id_count_milliseconds",
        "  and 2 more",
    ]
    assert Shard.objects.get().hits == 1


def test_a_log_and_the_tracker_give_an_address_one_key(imported, tracked):
    addresses = ["0.0.0.0", "255.249.199.10", "::ffff:10.0.0.1", "10.0.0.2:80", "2001:DB8:0::1"]
    notes = imported(access(address=it) for it in [*addresses, "10.0.0.01", "10.0.0.256"])
    assert "2 bad lines" in notes
    hashes = stored("address")
    assert hashes == [(tracked("2024-05-17", address=it).address,) for it in addresses]


def test_bytes_that_are_not_text_spoil_no_hit(imported):
    imported(access(request="GET /café").encode("latin-1"))
    assert stored("url") == [("/caf\ufffd",)]


@pytest.mark.parametrize("content", [b"", b"user,post\nann,1\n", LINES[0].encode("utf-16")])
def test_a_file_with_no_good_line_is_refused(imported, content):
    with pytest.raises(CommandError, match=r"site\.log: .* combined access log .* tracker log"):
        imported(content)


def test_a_damaged_gzip_file_stores_nothing(imported, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_LENGTH", 5000)
    with pytest.raises(CommandError, match="damaged or cut short"):
        imported(gzip.compress("".join(LINES * 10).encode())[:-20])
    assert not Shard.objects.exists()
    assert [path.name for path in logs_folder().iterdir()] == ["import.lock"]
