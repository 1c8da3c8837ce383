from django import template

from blogrec.accounts.queries import has_staff
from blogrec.blog.models import Post
from blogrec.blog.web import list_pages

register = template.Library()
register.simple_tag(has_staff, name="site_has_staff")


@register.simple_tag(takes_context=True)
def sidebar(context: template.Context) -> str:
    """A shared page has it as a part."""
    return context.get("sidebar") or list_pages.sidebar(context["request"])


@register.filter
def is_demo(post: Post) -> bool:
    return post.key.startswith("demo:")
