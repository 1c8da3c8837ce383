from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogrec.core.times import TimeReader


@given(st.integers(10**8, 4 * 10**9), st.integers(-48, 56))
def test_every_spelling_of_a_moment_reads_as_that_moment(seconds, quarter_hours):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarter_hours)))
    spellings = [str(seconds), f"{seconds}000", moment.isoformat(), format_datetime(moment)]
    spellings.append(moment.strftime("%Y/%m/%d %I:%M:%S %p %z"))
    assert {TimeReader().read(text) for text in spellings} == {moment}


def test_a_later_date_settles_the_order_of_day_and_month():
    times = TimeReader()
    times.learn_order(["01/02/2024", "12/25/2024"])
    assert times.read("01/02/2024") == datetime(2024, 1, 2, tzinfo=UTC)
    with pytest.raises(ValueError, match="not in the mdy order"):
        times.read("25/12/2024")


@pytest.mark.parametrize("text", ["March 2024", "10:30", "2024-02-30", "2024-03-25 10:00 CST"])
def test_a_partial_impossible_or_ambiguous_time_is_refused(text):
    with pytest.raises(ValueError, match=text):
        TimeReader().read(text)
