from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.core.rates import seconds_to_wait
from blogrec.core.times import DATE_ORDERS
from blogrec.mirror.addresses import blog_address
from blogrec.transfer.report import Report, Total
from blogrec.transfer.web import actions, uploads
from blogrec.webkit.api.base import ApiView

_ARCHIVE = {(200, "application/zip"): OpenApiTypes.BINARY}


class MayImport(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return actions.may_import(request.user)


class MayExportSite(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return actions.may_export_site(request.user)


class ImportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="Markdown, JSON Lines, a WordPress export, or a zip.")
    author = serializers.CharField(max_length=USERNAME_LENGTH, default="", allow_blank=True)
    map = serializers.ListField(
        child=serializers.RegexField(r"\S.*=.*\S", max_length=2 * USERNAME_LENGTH + 1),
        default=list,
        help_text="Each `OLD=USERNAME` gives an author's posts to an existing account.",
    )
    date_order = serializers.ChoiceField(DATE_ORDERS, required=False)
    dry_run = serializers.BooleanField(default=False)
    mirror = serializers.CharField(
        default="", allow_blank=True, help_text="The address at which a Hugo or Hexo blog stays."
    )

    def validate_mirror(self, text: str) -> str:
        return text and blog_address(text)


class ImportedAuthorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    posts = serializers.IntegerField()
    account = serializers.CharField()
    exists = serializers.BooleanField()
    needs_choice = serializers.BooleanField(help_text="The import stops unless `map` names them.")


class ImportReportSerializer(serializers.Serializer[Report]):
    dry_run = serializers.BooleanField()
    authors = ImportedAuthorSerializer(many=True)
    totals = serializers.SerializerMethodField()
    remarks = serializers.SerializerMethodField(help_text="By kind: each subject and its count.")

    def get_totals(self, report: Report) -> dict[str, int]:
        return {total.value: report.totals[total] for total in Total}

    def get_remarks(self, report: Report) -> dict[str, dict[str, int]]:
        return {listing.kind.value: dict(listing.examples) for listing in report.listings(None)}


class ImportView(ApiView):
    permission_classes = [MayImport]
    parser_classes = [MultiPartParser]
    serializer_class = ImportSerializer
    write_scope = "upload"
    max_body = uploads.MAX_BYTES + 2**20

    @extend_schema(
        request={"multipart/form-data": ImportSerializer}, responses=ImportReportSerializer
    )
    def post(self, request: Request) -> Response:
        """Import a file, whole or not at all. For staff who may add and change posts."""
        options = dict(self.valid_input())
        upload = uploads.WaitingUpload.keep(self.account, options.pop("file"))
        pairs = (pair.rpartition("=") for pair in options.pop("map"))
        accounts = {name.strip(): account.strip() for name, _, account in pairs}
        try:
            report = actions.import_upload(upload, accounts=accounts, **options)
        finally:
            upload.discard()
        return Response(ImportReportSerializer(report).data)


class ExportView(ApiView):
    def check_throttles(self, request: Request) -> None:
        super().check_throttles(request)
        if request.method != "OPTIONS" and (wait := seconds_to_wait(request, "export")):
            raise Throttled(wait)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client that accepts only the archive still gets its errors as JSON.
        return super().perform_content_negotiation(request, force=True)


class OwnExportView(ExportView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=_ARCHIVE)
    def get(self, request: Request) -> FileResponse:
        """Your posts, drafts included, as a zip of Markdown, images and comments."""
        return actions.download(self.account)


class SiteExportView(ExportView):
    permission_classes = [MayExportSite]

    @extend_schema(responses=_ARCHIVE)
    def get(self, request: Request) -> FileResponse:
        """Everyone's posts in the same form. For staff who may view posts in the admin site."""
        return actions.download(None)
