"""An author's own statistics: the page and its API route."""

from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.authors import MEASURES, reception, top_posts, traffic_of
from analytics.live import refresh
from analytics.periods import DEFAULT_DAYS, Period, Unit
from analytics.web import labels
from analytics.web.api.base import MetricsView
from analytics.web.api.serializers import BreakdownRowSerializer, ReadingSerializer
from analytics.web.forms import PeriodForm
from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.webkit.downloads import csv_download
from blogrec.webkit.guards import signed_in_user

TOP_POSTS = 50
TOP_SOURCES = 20
_LABELS = {"views": _("Views"), "likes": _("Likes"), "favorites": _("Favorites")}
_PRESETS = {7: _("7 days"), 30: _("30 days"), 90: _("90 days"), 365: _("12 months")}


class StatisticsForm(PeriodForm):
    post = forms.IntegerField(required=False)

    def posts_of(self, author: User) -> QuerySet[Post]:
        """Another author's post is not found, for staff too."""
        posts = Post.objects.filter(author=author)
        if self.cleaned_data["post"] is None:
            return posts
        if not (chosen := posts.filter(pk=self.cleaned_data["post"])).exists():
            raise Http404
        return chosen


@require_safe
@never_cache
@login_required
def page(request: HttpRequest) -> HttpResponse:
    form, today = StatisticsForm(request.GET), timezone.localdate()
    period = form.period if form.is_valid() else None
    presets = [
        {"label": label, "first": today - timedelta(days - 1), "last": today}
        for days, label in _PRESETS.items()
    ]
    context: dict[str, Any] = {"form": form, "period": period, "presets": presets}
    if period:
        posts = form.posts_of(signed_in_user(request))
        context |= _figures(posts, period) | {
            "has_posts": posts.exists(),
            "chosen": posts.first() if form.cleaned_data["post"] else None,
        }
    return render(
        request, "analytics/author_statistics.html", context, status=200 if period else 400
    )


def _figures(posts: QuerySet[Post], period: Period) -> dict[str, Any]:
    now, before = reception(posts, period), reception(posts, period.previous())
    traffic = _traffic(posts, period)
    for row in traffic["sources"]:
        row["label"] = labels.value_label("source", row["value"])
    return traffic | {
        "totals": [(label, now.totals[it], before.totals[it]) for it, label in _LABELS.items()],
        "labels": [_bucket_label(bucket, period.unit) for bucket in now.series],
        "series": {
            label: [figures[name] for figures in now.series.values()]
            for name, label in _LABELS.items()
        },
        "top_posts": top_posts(posts, period, TOP_POSTS),
    }


def _traffic(posts: QuerySet[Post], period: Period) -> dict[str, Any]:
    refresh()
    query = traffic_of(posts, period)
    sources = query.breakdowns(["source"])["source"][:TOP_SOURCES]
    return {
        "reading": query.reading(),
        "sources": [{"value": value, "count": count} for value, count in sources],
        "days_without_raw_hits": query.days_left_out,
    }


def _bucket_label(bucket: date, unit: Unit) -> str:
    if unit == Unit.MONTH:
        return formats.date_format(bucket, "YEAR_MONTH_FORMAT")
    day = formats.date_format(bucket, "MONTH_DAY_FORMAT")
    return f"{day} {bucket:%H:%M}" if isinstance(bucket, datetime) else day


class ReceptionSerializer(serializers.Serializer[Any]):
    views = serializers.IntegerField(help_text="Readers who first opened a post.")
    likes = serializers.IntegerField()
    favorites = serializers.IntegerField()


class ReceptionBucketSerializer(ReceptionSerializer):
    start = serializers.CharField(help_text="A day, or a day and hour, in the site's time zone.")


class PostReceptionSerializer(ReceptionSerializer):
    id = serializers.IntegerField()
    title = serializers.CharField()


class StatisticsSerializer(serializers.Serializer[Any]):
    by = serializers.CharField()
    totals = ReceptionSerializer()
    previous = ReceptionSerializer(help_text="Of as many days, just before these.")
    series = ReceptionBucketSerializer(many=True)
    posts = PostReceptionSerializer(many=True, help_text=f"The {TOP_POSTS} most viewed.")
    reading = ReadingSerializer()
    sources = BreakdownRowSerializer(many=True, help_text=f"The {TOP_SOURCES} largest.")
    days_without_raw_hits = serializers.ListField(
        child=serializers.DateField(), help_text="`reading` and `sources` leave these out."
    )


class StatisticsView(MetricsView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(
        parameters=[
            OpenApiParameter(
                "from", OpenApiTypes.DATE, description=f"By default, {DEFAULT_DAYS} days."
            ),
            OpenApiParameter("to", OpenApiTypes.DATE, description="Inclusive. By default, today."),
            OpenApiParameter("by", str, enum=Unit.values),
            OpenApiParameter("post", int, description="One of your posts. By default, all."),
        ],
        responses={
            (200, "application/json"): StatisticsSerializer,
            (200, "text/csv"): OpenApiTypes.STR,
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Views, likes and favorites of your own posts over time."""
        form = self.valid_query(StatisticsForm)
        posts, period = form.posts_of(self.account), form.period
        now = reception(posts, period)
        series = [{"start": start.isoformat(), **figures} for start, figures in now.series.items()]
        if self.wants_csv:
            rows = (list(row.values()) for row in series)
            return csv_download("statistics", ["start", *MEASURES.values()], rows)
        best = top_posts(posts, period, TOP_POSTS)
        answer = _traffic(posts, period) | {
            "by": period.unit.value,
            "totals": now.totals,
            "previous": reception(posts, period.previous()).totals,
            "series": series,
            "posts": [{"id": post.pk, "title": post.title, **figures} for post, figures in best],
        }
        return Response(StatisticsSerializer(answer).data)
