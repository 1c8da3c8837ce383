"""For staff: how well each algorithm does on this site."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.webkit.api.base import ApiView
from blogrec.webkit.guards import staff_only
from hadoop.ranking.learned import STATES
from recommend.experiments.results import counted_experiments, results_of
from recommend.models import Experiment, SlotTally
from recommend.queries import TALLY_DAYS, quality

_EXPERIMENTS_SHOWN = 6
_WEIGHT_LABELS = {
    "neighbors": _("Read by the same people"),
    "closest_neighbors": _("Extra for the closest of those"),
    "neighbors_per_reader": _("Share of its readers who read alike"),
    "agreement": _("Number of posts that lead to it"),
    "co_readers": _("More readers in common than by chance"),
    "als": _("Taste (ALS)"),
    "content": _("Similar subject"),
    "popularity": _("All-time popularity"),
    "passed_over": _("Seldom read without a like"),
    "little_seen": _("Few readers so far"),
    "newness": _("Published lately"),
    "trend": _("Trend"),
    "slow_trend": _("Slow trend"),
}


@staff_only
def page(request: HttpRequest) -> HttpResponse:
    figures = quality()
    margin = figures["margin_over_trending"]
    context = {
        "quality": figures,
        "margin_points": None if margin is None else 100 * margin,
        "weights": [
            (_WEIGHT_LABELS.get(name, name), value) for name, value in figures["weights"].items()
        ],
        "places": [
            (label, [row for row in figures["slots"] if row["place"] == place])
            for place, label in SlotTally.Place.choices
        ],
        "days": TALLY_DAYS,
        "results": results_of(counted_experiments()[:_EXPERIMENTS_SHOWN]),
        "algorithms": Experiment.ALGORITHMS,
    }
    return render(request, "recommend/quality.html", context)


class AlgorithmScoreSerializer(serializers.Serializer[None]):
    algorithm = serializers.CharField()
    recall = serializers.FloatField()
    ndcg = serializers.FloatField()
    coverage = serializers.FloatField()


class SlotSerializer(serializers.Serializer[None]):
    place = serializers.CharField()
    slot = serializers.IntegerField()
    impressions = serializers.IntegerField()
    clicks = serializers.IntegerField()


class LearnedSerializer(serializers.Serializer[None]):
    state = serializers.CharField(help_text=f"One of {', '.join(STATES)}.")
    cases = serializers.IntegerField(default=0, help_text="Visits on the days held out.")
    ndcg = serializers.FloatField(default=None, allow_null=True)
    ndcg_of_blend = serializers.FloatField(default=None, allow_null=True)


class QualitySerializer(serializers.Serializer[object]):
    algorithm = serializers.CharField(allow_null=True)
    problem = serializers.CharField()
    tuned_at = serializers.DateTimeField(allow_null=True)
    is_tuned = serializers.BooleanField(help_text="False if there was too little data.")
    holdout = serializers.CharField(allow_null=True, help_text="`days` or `random`.")
    cases = serializers.IntegerField()
    scores = AlgorithmScoreSerializer(many=True)
    margin_over_trending = serializers.FloatField(
        allow_null=True, help_text="The recall of `algorithm`, less that of `trending`."
    )
    half_life_hours = serializers.IntegerField(allow_null=True)
    weights = serializers.DictField(child=serializers.FloatField())
    als = serializers.DictField(child=serializers.IntegerField())
    learned = LearnedSerializer(allow_null=True, help_text="The learned scorer's last trial.")
    slots = SlotSerializer(many=True)


class QualityView(ApiView):
    permission_classes = [IsAdminUser]
    serializer_class = QualitySerializer

    def get(self, request: Request) -> Response:
        """Each algorithm's scores at 10, the chosen settings, and each slot's use."""
        return Response(self.get_serializer(quality()).data)
