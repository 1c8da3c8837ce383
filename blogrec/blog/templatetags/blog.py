from django import template
from django.utils.safestring import SafeString

from blogrec.accounts.queries import has_staff
from blogrec.blog.models import Post
from blogrec.blog.web import list_pages
from blogrec.blog.web.fitted_images import with_fitted_images
from blogrec.core.image_sizes import WIDTHS

register = template.Library()
register.simple_tag(has_staff, name="site_has_staff")


@register.simple_tag(takes_context=True)
def sidebar(context: template.Context) -> str:
    """A shared page has it as a part."""
    return context.get("sidebar") or list_pages.sidebar(context["request"])


@register.filter
def is_demo(post: Post) -> bool:
    return post.key.startswith("demo:")


@register.filter
def fit_images(clean_html: str) -> SafeString:
    return SafeString(with_fitted_images(clean_html))


@register.filter
def srcset(url: str) -> str:
    """For a stored image whose box the styles set. One that is too narrow is served as it is."""
    return ", ".join(f"{url}?w={width} {width}w" for width in WIDTHS)
