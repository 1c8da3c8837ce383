import gzip
import re
import uuid
from collections import Counter
from datetime import date

import numpy as np
import phonenumbers
import pytest
from django.core.management import CommandError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from phonenumbers.carrier import name_for_number

from analytics.phones import importing, parsing, repeats, splitting
from analytics.phones.models import PhoneLog, PhoneShare, logs_folder
from blogrec.core.models import Run
from tests.factories import command
from tests.phones.logs import MARKET, line

REPORT = """year,dimension,value,count,share
2021,os,Android,1,0.5
2021,os,iOS,1,0.5
2021,model,Meizu,1,0.5
2021,model,iPhone,1,0.5
2021,carrier,China Mobile,1,0.5
2021,carrier,China Unicom,1,0.5
2022,os,iOS,3,0.75
2022,os,HarmonyOS,1,0.25
2022,model,iPhone,3,0.75
2022,model,HuaWei,1,0.25
2022,carrier,China Mobile,3,0.75
2022,carrier,China Telecom,1,0.25
"""
LOG = "".join(MARKET)


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(splitting, "CHUNK_BYTES", 300)
    monkeypatch.setattr(splitting, "_CHUNK_LINES", 2)
    monkeypatch.setattr(importing, "SHARD_RECORDS", 7)
    monkeypatch.setattr(repeats, "KEYS_AT_ONCE", 10)


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        gzip.compress(LOG.encode()),
        "\ufeff" + LOG.replace("\n", "\r\n\r\n"),
        LOG.replace("\n", "\r"),
        LOG.replace(",", "\t").rstrip(),
        "ID;Date;Phone;Model;OS\n;;;;\n" + LOG.replace(",", " ; "),
        "id,date,phone,os,model\n" + re.sub(r"(\w+),(\w+)\n", r"\2,\1,\n", LOG),
        "No,id,date,phone,model,os,Remarks\n" + "".join(f"1,{row[:-1]},ok\n" for row in MARKET),
        "id,date,phone,model,os,备注\n" + LOG.replace("\n", ',"好, 的"\n'),
        re.sub(r"[^,\n]+", r'"\g<0>"', LOG),
        re.sub(r",(\d{4})-(..)-(..)", r",\2/\3/\1 23:59", LOG),
        re.sub(r",(\d{4})-(..)-(..)", r",\1年\2月\3日", LOG),
        re.sub(r"(\d{3})\*{6}", r"+86 \1-1234-56", LOG),
    ],
    ids=lambda _: "",
)
def test_a_log_gives_the_same_report_however_it_is_saved(imported, content):
    assert "added 6 records; skipped 0 lines seen before and 0 bad" in imported(content)
    assert "added 0 records; skipped 6 lines" in imported(LOG)
    command("run_job", "phone-share")
    assert command("report", "phone-share") == REPORT


def test_the_year_is_the_dates_and_an_unknown_prefix_is_nobodys(imported, counted):
    imported(
        "20212021-2021-4021-a021-202120212021,2022-03-14,120******21,HuaWei,HarmonyOS\n"
        + line(1, "2019-02-28")
    )
    assert counted("carrier") == {(2022, "Unknown"): 1, (2019, "China Mobile"): 1}


def test_many_chinese_models_stay_apart(imported, counted, monkeypatch):
    monkeypatch.setattr(parsing, "_SLOT_BITS", 3)
    models = [f"小米 {number}" for number in range(40) for _ in range(number % 3 + 1)]
    text = "".join(line(n, model=model) for n, model in enumerate(models))
    # Joined files bring their BOMs along.
    imported(text + "\ufeff" + line(999, model="华为"))
    assert "added 0 records" in imported(re.sub(r"[^,\n]+", r'"\g<0>"', line(999, model="华为")))
    expected = {(2022, f"小米 {number}"): number % 3 + 1 for number in range(40)}
    assert counted("model") == expected | {(2022, "华为"): 1}


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_no_line_is_lost_between_chunks(imported, monkeypatch, ending):
    monkeypatch.setattr(splitting, "CHUNK_BYTES", 50_000)
    lines = [*map(line, range(2000)), line(0, model="x" * 200_000), line(2000)]
    notes = imported("".join(lines).replace("\n", ending))
    assert "added 2,001 records" in notes and "line 2001: " in notes


def test_170_goes_by_its_fourth_digit_unless_that_is_masked(imported, counted):
    imported([*(line(n, phone=f"170{n}1234567") for n in range(10)), line(10, phone="170******67")])
    carriers = {"China Telecom": 3, "China Mobile": 3, "China Unicom": 4, "Unknown": 1}
    assert counted("carrier") == {(2022, name): count for name, count in carriers.items()}


def test_carriers_are_those_of_phonenumbers(imported, counted):
    prefixes = range(100, 200)
    imported(line(n, f"{1900 + n}-01-01", f"{n}51234567") for n in prefixes)
    theirs = {n: name_for_number(phonenumbers.parse(f"+86{n}51234567"), "en") for n in prefixes}
    assert counted("carrier") == {(1900 + n, name or "Unknown"): 1 for n, name in theirs.items()}


def test_no_number_is_stored_or_shown(imported, counted):
    number = "13975318642"
    notes = imported(
        [
            line(1, phone=number),
            line(2, model=f"call +86{number}", system="139-7531-8642"),
            f"{number},2022-03-14,{number},HuaWei,HarmonyOS\n",
            line(3, day=number),
            line(4, phone=number + "7"),
            f"{number}\n",
        ],
        name=f"{number}.log",
    )
    assert "139******42.log: added 3 records" in notes
    assert counted("model") == {(2022, "HuaWei"): 2, (2022, "call +86139******42"): 1}
    kept = [list(model.objects.values()) for model in (PhoneLog, PhoneShare, Run)]
    for shard in logs_folder().glob("*.npz"):
        with np.load(shard) as arrays:
            assert (arrays["prefix"].tolist(), arrays["ending"].tolist()) == ([139] * 3, [42] * 3)
            kept += [column.tolist() for column in arrays.values()]
    with pytest.raises(CommandError) as refusal:
        imported(f"{number}\n", name=f"{number}.txt")
    assert not re.search("7531-?86", f"{notes}{kept}{refusal.value}")


def test_bad_lines_are_counted_and_the_first_are_shown(imported, counted, small_pieces):
    notes = imported(
        [
            "Phones of March\n",
            *MARKET,
            "\n",
            line(7, day="2022-02-30"),
            line(8, phone="139"),
            line(9, system="iOS,15"),
            line(10, model="x" * 200_000),
            line(11, model=""),
            line(12, model='"iPhone14,2"', system="iOS"),
            line(13)[:-4],
        ]
    )
    assert "added 7 records; skipped 0 lines seen before and 7 bad lines" in notes
    assert re.findall(r"line (\d+): (\w+ \w+ \w+)", notes) == [
        ("1", "it has fewer"),
        ("9", "the date is"),
        ("10", "the phone is"),
        ("11", "it has more"),
        ("12", "it has fewer"),
    ]
    assert notes.endswith("and 2 more\n")
    assert counted("model")[2022, "iPhone14,2"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Expected id,date,phone,model,os"),
        (b"\n\n", "Expected id,date,phone,model,os"),
        (bytes(range(256)) * 9, "not UTF-8"),
        ((LOG + MARKET[0].replace("\n", "鸿蒙\n")).encode("gbk"), "looks like GBK"),
        (LOG.encode("utf-16"), "not UTF-8"),
        (gzip.compress(LOG.encode())[:-20], "cut short"),
    ],
    ids=lambda _: "",
)
def test_a_file_with_no_good_line_is_refused(imported, content, cause):
    with pytest.raises(CommandError, match=cause):
        imported(content)
    assert not PhoneLog.objects.exists()
    assert not list(logs_folder().rglob("*.np?"))


def test_too_many_models_are_refused(imported, monkeypatch):
    monkeypatch.setattr(importing, "MOST_NAMES", 3)
    with pytest.raises(CommandError, match="over 3 models"):
        imported(LOG)


def test_spellings_of_one_model_are_one_model(imported, counted):
    imported([line(1), line(2), line(3, model="HUAWEI"), line(4, "2021-05-05", model="huawei")])
    assert counted("model") == {(2021, "HuaWei"): 1, (2022, "HuaWei"): 3}


def test_a_run_with_nothing_new_is_skipped_and_old_results_go(imported, counted):
    assert counted("os") == {}
    imported(line(1))
    counted("os")
    imported(line(2))
    assert counted("os") == counted("os") == {(2022, "HarmonyOS"): 2}
    assert Run.objects.first().state == Run.State.SKIPPED
    assert PhoneShare.objects.count() == 3


RECORDS = st.tuples(
    st.integers(0, 3), st.sampled_from([2020, 2022]), st.sampled_from(["小米", "OPPO", "vivo"])
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(RECORDS, min_size=1, max_size=30), min_size=2, max_size=3))
def test_overlapping_logs_count_as_their_union(imported, counted, small_pieces, logs):
    PhoneLog.objects.all().delete()
    union = Counter()
    for log in logs:
        imported(line(number, f"{year}-01-01", model=model) for number, year, model in log)
        union |= Counter(log)
    assert counted("model") == Counter(record[1:] for record in union.elements())


def test_generated_logs_are_well_formed_and_follow_their_seed(tmp_path, imported, counted):
    def generated(size, seed):
        command("generate_phone_log", tmp_path / "made.log", "--size", size, "--seed", seed)
        return (tmp_path / "made.log").read_text()

    text = generated("100KB", 7)
    assert 102_400 <= len(text) < 102_500
    assert generated("2mb", 7).startswith(text)
    assert generated("100KB", 8) != text
    rows = [row.split(",") for row in text.splitlines()]
    assert len({row[0] for row in rows}) == len(rows)
    for key, _, phone, model, system in rows:
        assert uuid.UUID(key).version == 4
        assert re.fullmatch(r"1\d\d\*{6}\d\d", phone)
        assert (model == "iPhone") == (system == "iOS")
        assert system != "HarmonyOS" or model == "HuaWei"
    imported(text)
    assert counted("os") == Counter((date.fromisoformat(row[1]).year, row[4]) for row in rows)
    assert set(counted("carrier")) == {
        (year, f"China {name}") for year in (2021, 2022) for name in ("Mobile", "Unicom", "Telecom")
    }


@pytest.mark.parametrize("size", ["big", "0", "101GB"])
def test_a_size_must_be_one(tmp_path, size):
    with pytest.raises(CommandError, match="is not a size"):
        command("generate_phone_log", tmp_path / "made.log", "--size", size)


def test_a_log_can_be_taken_back(imported):
    imported(LOG)
    command("run_job", "phone-share")
    command("undo_import", "phone-log", PhoneLog.objects.get().pk)
    command("run_job", "phone-share")
    assert command("report", "phone-share") == "year,dimension,value,count,share\n"
    assert "added 6" in imported(LOG).lower()
