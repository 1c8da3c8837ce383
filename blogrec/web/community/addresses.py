from django.http import HttpRequest
from django.urls import reverse

from blogrec.moderation.models import Subject, kind_of


def origin_of(request: HttpRequest) -> str:
    """For links that leave the site. Django has checked the host against ALLOWED_HOSTS."""
    return f"{request.scheme}://{request.get_host()}"


def case_url(subject: Subject) -> str:
    return reverse("moderation-case", args=[kind_of(subject), subject.pk])
