"""Taking an import back."""

from dataclasses import dataclass, field

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Exists, OuterRef

from blogrec.accounts.models import User
from blogrec.blog.importing import reload_lists_on_commit
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.bulk import batches
from blogrec.transfer.changes import is_edited
from blogrec.transfer.models import ImportedPost, PostImport


@dataclass
class Undone:
    posts: int = 0
    users: int = 0
    # The titles of posts that stay, because they were edited or commented on here.
    kept: list[str] = field(default_factory=list)


@transaction.atomic
def take_back(run: PostImport) -> Undone:
    """Delete the posts that it added, and its accounts that nothing else refers to."""
    undone = Undone()
    said_here = Comment.objects.filter(post=OuterRef("pk")).exclude(import_key__gt="")
    posts = Post.objects.select_related("author", "category").prefetch_related("tags")
    posts = posts.annotate(is_discussed=Exists(said_here)).defer("html", "toc")
    for ids in batches(list(run.origins.values_list("pk", flat=True)), 200):
        origins, spare = ImportedPost.objects.in_bulk(ids), []
        for post in posts.filter(pk__in=ids):
            if post.is_discussed or is_edited(post, origins[post.pk]):
                undone.kept.append(post.title)
            else:
                spare.append(post.pk)
        Post.objects.filter(pk__in=spare).delete()
        undone.posts += len(spare)
    for ids in batches(run.new_users):
        users = User.objects.filter(pk__in=ids, password__startswith=UNUSABLE_PASSWORD_PREFIX)
        for link in User._meta.get_fields(include_hidden=True):
            # An author's images go with the account, and so don't keep it.
            if link.auto_created and not link.concrete and link.name != "upload":
                rows = link.related_model._base_manager.all()  # type: ignore[union-attr]
                name = link.remote_field.name  # type: ignore[union-attr]
                users = users.exclude(Exists(rows.filter(**{name: OuterRef("pk")})))
        unused = list(users.values_list("pk", flat=True))
        User.objects.filter(pk__in=unused).delete()
        undone.users += len(unused)
    run.delete()
    reload_lists_on_commit()
    return undone
