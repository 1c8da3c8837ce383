"""Pages are half the bytes of a first visit, and a site may have no proxy to compress them."""

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class CompressionMiddleware(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # What is streamed is packed already, or needs its length for the download's progress.
        return response if response.streaming else super().process_response(request, response)
