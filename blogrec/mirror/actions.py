from collections.abc import Mapping

from django.db.models import QuerySet

from blogrec.blog.importing import reload_lists_on_commit
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, insert_instances, values_by_key
from blogrec.mirror.addresses import host_of, page_key, site_of
from blogrec.mirror.models import Original


def note_originals(blog: str, urls: Mapping[str, str]) -> None:
    """`urls` is by the posts' keys. An empty one ends that post's mirroring."""
    ids = values_by_key(Post.objects.all(), "key", urls)
    stored = dict(Original.objects.filter(blog=blog).values_list("post__key", "url"))
    new = {ids[key]: url for key, url in urls.items() if stored.get(key, "") != url}
    for posts in batches(list(new)):
        forget_originals(Original.objects.filter(post__in=posts))
    insert_instances(
        [
            Original(
                post_id=post, url=url, blog=blog, site=site_of(host_of(url)), page=page_key(url)
            )
            for post, url in new.items()
            if url
        ]
    )


def forget_originals(originals: QuerySet[Original]) -> None:
    """Their copies become ordinary posts."""
    originals.delete()
    # Pages that are kept in memory name the original.
    reload_lists_on_commit()
