from blogrec.accounts.models import User
from blogrec.blog.models import Post, PostQuerySet


def written_by(author: User) -> PostQuerySet:
    """An author's own posts, drafts included, the last changed first."""
    posts = Post.objects.visible_to(author, own_drafts=True).filter(author=author)
    return posts.order_by("-updated_at", "-id")
