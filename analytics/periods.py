"""A range of the site's days, and the buckets that a graph of it has."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from hadoop.traffic_terms import FIRST_YEAR, LAST_YEAR

MOST_BUCKETS = 2000
DEFAULT_DAYS = 30


class Unit(models.TextChoices):
    HOUR = "hour", _("By hour")
    DAY = "day", _("By day")
    WEEK = "week", _("By week")
    MONTH = "month", _("By month")


_DAYS_IN = {Unit.HOUR: 1 / 24, Unit.DAY: 1, Unit.WEEK: 7, Unit.MONTH: 30}
# The longest range, in days, that each unit is chosen for.
_SUITS = {Unit.HOUR: 2, Unit.DAY: 120, Unit.WEEK: 500}


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    unit: Unit
    # How long before the period whose buckets this one borrows.
    lag: timedelta = timedelta(0)

    @classmethod
    def checked(cls, first: date, last: date, unit: str = "") -> "Period":
        days = (last - first).days + 1
        if days < 1:
            raise ValidationError(_("The first day is after the last."))
        if first.year < FIRST_YEAR or last.year > LAST_YEAR:
            years = {"first": FIRST_YEAR, "last": LAST_YEAR}
            raise ValidationError(_("Choose days from %(first)s to %(last)s."), params=years)
        fitting = next((each for each, most in _SUITS.items() if days <= most), Unit.MONTH)
        period = cls(first, last, Unit(unit or fitting))
        if days / _DAYS_IN[period.unit] > MOST_BUCKETS:
            message = _("That makes over %(most)s points. Choose fewer days or a longer step.")
            raise ValidationError(message, params={"most": MOST_BUCKETS})
        return period

    def days(self) -> list[date]:
        return [self.first + timedelta(n) for n in range((self.last - self.first).days + 1)]

    def previous(self) -> "Period":
        """As many days, ending just before these, in buckets as long as theirs."""
        shift = self.last - self.first + timedelta(1)
        return replace(self, first=self.first - shift, last=self.last - shift, lag=self.lag + shift)

    def bucket_of(self, day: date) -> date:
        """The first day, within the period, of the day's week (from Monday) or month."""
        day += self.lag
        if self.unit == Unit.WEEK:
            day -= timedelta(day.weekday())
        elif self.unit == Unit.MONTH:
            day = day.replace(day=1)
        return max(day - self.lag, self.first)
