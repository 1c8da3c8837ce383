"""Who may see an image: its uploader, and whoever may see something that uses it."""

from django.db.models import Q

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post, Site, Upload
from blogrec.friends.rules import people_visible_to


def may_see_image(viewer: Viewer, url: str) -> bool:
    return (
        Post.objects.visible_to(viewer, own_drafts=True).filter(image_uses__url=url).exists()
        # An avatar is its user's own upload, which spares a walk through all users.
        or people_visible_to(viewer).filter(upload__url=url, avatar=url).exists()
        or _is_in_the_look(url)
        or _is_uploader(viewer, url)
    )


def _is_in_the_look(url: str) -> bool:
    uses = Q(logo=url) | Q(favicon=url) | Q(footer__contains=url) | Q(custom_css__contains=url)
    return Site.objects.filter(uses).exists()


def _is_uploader(viewer: Viewer, url: str) -> bool:
    if not viewer.is_authenticated:
        return False
    # What belongs to no one came from staff's imports and settings.
    own = Q(owner=viewer) | Q(owner=None) if viewer.is_staff else Q(owner=viewer)
    return Upload.objects.filter(own, url=url).exists()
