from collections.abc import Mapping

from django.db.models import QuerySet

from blogrec.blog.importing import reload_lists_on_commit
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, insert_instances, values_by_key
from blogrec.mirror.addresses import host_of, page_key, site_of
from blogrec.mirror.models import Original


def note_originals(blog: str, urls: Mapping[str, str], *, is_whole: bool) -> list[str]:
    """`urls` is by the posts' keys. Returns the addresses that a whole blog no longer has."""
    ids = values_by_key(Post.objects.all(), "key", urls)
    wanted = {ids[key]: url for key, url in urls.items()}
    stored = dict(Original.objects.filter(blog=blog).values_list("post", "url"))
    gone = [post for post in stored if is_whole and post not in wanted]
    new = {post: url for post, url in wanted.items() if stored.get(post) != url}
    for posts in batches([*gone, *new]):
        forget_originals(Original.objects.filter(post__in=posts))
    insert_instances(
        [
            Original(
                post_id=post, url=url, blog=blog, site=site_of(host_of(url)), page=page_key(url)
            )
            for post, url in new.items()
        ]
    )
    return [stored[post] for post in gone]


def forget_originals(originals: QuerySet[Original]) -> None:
    """Their copies become ordinary posts."""
    originals.delete()
    # Pages that are kept in memory name the original.
    reload_lists_on_commit()
