from typing import Any

from rest_framework import serializers

from analytics.query import GOALS


class FiguresSerializer(serializers.Serializer[Any]):
    pv = serializers.IntegerField(help_text="Page views by people.")
    uv = serializers.IntegerField(help_text="Distinct visitors.")
    vv = serializers.IntegerField(help_text="Distinct sessions with a view.")
    new_ips = serializers.IntegerField(help_text="Addresses seen for the first time ever.")
    new_visitors = serializers.IntegerField(help_text="Visitors seen for the first time ever.")
    hits = serializers.IntegerField(help_text="Every logged request.")
    bot_hits = serializers.IntegerField(help_text="The hits that came from bots.")


class BucketSerializer(FiguresSerializer):
    date = serializers.CharField(help_text="The bucket's first day, or the start of its hour.")


class ReadingSerializer(serializers.Serializer[Any]):
    time_on_page = serializers.FloatField(allow_null=True, help_text="The mean, in seconds.")
    scroll_depth = serializers.FloatField(allow_null=True, help_text="The mean, from 0 to 1.")
    read_to_end = serializers.FloatField(allow_null=True, help_text="Of measured views, 0 to 1.")


class PageViewsSerializer(serializers.Serializer[Any]):
    page = serializers.CharField()
    views = serializers.IntegerField()


class PageReadingSerializer(PageViewsSerializer, ReadingSerializer):
    pass


class SourceGoalsSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        # Declared, `source` would hide the attribute that every field has.
        counts = {name: serializers.IntegerField() for name in ("visits", *GOALS)}
        return {"source": serializers.CharField(help_text="Empty if direct."), **counts}


class MissingPageSerializer(serializers.Serializer[Any]):
    page = serializers.CharField()
    referrer = serializers.CharField(help_text="The page that linked to it. Empty if unknown.")
    count = serializers.IntegerField()


class PeriodSerializer(ReadingSerializer):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    totals = FiguresSerializer()
    bounce_rate = serializers.FloatField(allow_null=True, help_text="From 0 to 1.")
    days_without_raw_hits = serializers.ListField(
        child=serializers.DateField(), help_text="Filters and the bounce rate leave these out."
    )
    results = BucketSerializer(many=True)


class MetricsSerializer(PeriodSerializer):
    by = serializers.CharField()
    previous_period = PeriodSerializer()


class RightNowSerializer(serializers.Serializer[Any]):
    visitors = serializers.IntegerField()


class BreakdownRowSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(help_text="Empty if unknown.")
    count = serializers.IntegerField(
        help_text="Page views; for entry, exit and goal, visits; for bots, hits."
    )


class DeviceShareSerializer(serializers.Serializer[Any]):
    year = serializers.IntegerField()
    dimension = serializers.CharField(help_text="`os` or `brand`.")
    value = serializers.CharField(help_text="Empty if unknown.")
    visitors = serializers.IntegerField()
    share = serializers.FloatField(help_text="From 0 to 1.")
    change = serializers.FloatField(allow_null=True, help_text="Of share, since the year before.")


class RawHitSerializer(serializers.Serializer[Any]):
    time = serializers.DateTimeField()
    address = serializers.CharField()
    visitor = serializers.CharField()
    session = serializers.CharField(help_text="Empty for an access log's hits.")
    method = serializers.CharField(help_text="Empty for the tracker's hits.")
    status = serializers.IntegerField(allow_null=True)
    url = serializers.CharField()
    title = serializers.CharField()
    referrer = serializers.CharField()
    agent = serializers.CharField()
    language = serializers.CharField()
    screen = serializers.CharField()
    is_bot = serializers.BooleanField()


class RawHitPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = RawHitSerializer(many=True)
