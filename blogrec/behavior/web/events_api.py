"""Events that another system sends."""

import io
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

from django.db import IntegrityError
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.core.files import BadInput, decoded
from blogrec.core.times import DATE_ORDERS, TimeReader
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.errors import RequestTooLarge
from blogrec.webkit.api.parsers import StrictJSONParser

if TYPE_CHECKING:
    import polars as pl

MOST_ROWS = 10_000


class MayAddEvents(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.has_perm("behavior.add_event")


class CsvParser(BaseParser):
    media_type = "text/csv"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return stream.read()


class EventRowSerializer(serializers.Serializer[Any]):
    user = serializers.CharField(help_text="A username. A new one becomes an account.")
    post = serializers.CharField(help_text="A post's `key`.")
    event = serializers.CharField(help_text="`view`, `finish`, `like` or `favorite`.")
    time = serializers.CharField(
        default="", allow_blank=True, allow_null=True, help_text="ISO 8601, or Unix time."
    )


class EventOptionsSerializer(serializers.Serializer[Any]):
    date_order = serializers.ChoiceField(DATE_ORDERS, required=False)


class StoredEventsSerializer(serializers.Serializer[Any]):
    rows = serializers.IntegerField()
    events = serializers.IntegerField(help_text="Those that were new.")
    users = serializers.IntegerField(help_text="Accounts that were made.")


class EventsView(ApiView):
    permission_classes = [MayAddEvents]
    parser_classes = [StrictJSONParser, CsvParser]
    serializer_class = StoredEventsSerializer

    @extend_schema(
        parameters=[EventOptionsSerializer],
        request={"application/json": EventRowSerializer(many=True), "text/csv": OpenApiTypes.STR},
    )
    def post(self, request: Request) -> Response:
        """Store a batch of events, whole or not at all. Safe to repeat."""
        from blogrec.behavior.importing import CREATING_HINT, store_events

        options = EventOptionsSerializer(data=request.query_params)
        options.is_valid(raise_exception=True)
        sent, times = request.data, TimeReader(options.validated_data.get("date_order"))
        try:
            events = _read(sent, times)
            try:
                added = store_events(events)
            except IntegrityError:
                # Another batch made one of the accounts at the same moment.
                added = store_events(events)
        except BadInput as error:
            cause = error.cause.removesuffix(CREATING_HINT)
            unit = _("line %d") if isinstance(sent, bytes) else _("row %d")
            message = f"{unit % error.line}: {cause}" if error.line else cause
            raise serializers.ValidationError(
                {"events": [message, _("Nothing was stored.")]}
            ) from None
        return Response({"rows": len(events), "events": added["events"], "users": added["users"]})


def _read(sent: Any, times: TimeReader) -> "pl.DataFrame":
    # Here, since the web server otherwise does without polars.
    import polars as pl

    from blogrec.behavior.event_files import events_in, read_events
    from blogrec.core.tables import column_name

    if isinstance(sent, bytes):
        events = read_events(io.StringIO(decoded(sent)), times)
        _check_size(len(events))
        return events
    rows = sent.get("events") if isinstance(sent, dict) else sent
    if not isinstance(rows, list):
        raise BadInput(_("Send a list of rows, each with user, post, event and time."))
    _check_size(len(rows))
    shape, cells = EventRowSerializer(), []
    for number, row in enumerate(rows, 1):
        named = row.items() if isinstance(row, dict) else ()
        try:
            values = shape.run_validation({column_name(name): cell for name, cell in named})
        except serializers.ValidationError as error:
            name, messages = next(iter(serializers.as_serializer_error(error).items()))
            raise BadInput(f"{name}: {messages[0]}", line=number) from None
        cells.append(values | {"line": number, "time": values["time"] or ""})
    return events_in([pl.DataFrame(cells)] if cells else [], times)


def _check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        raise RequestTooLarge(_("A batch can have up to %s rows.") % f"{MOST_ROWS:,}")
