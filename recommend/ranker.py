"""The ranker of hadoop.ranking, on the live site: behind pages, the API and commands."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from hadoop.ranking import lists, similar
from hadoop.ranking.picks import SAME_READERS, TASTE, Pick
from recommend.history import history_of
from recommend.item_cf import ItemCF
from recommend.offer import LiveOffer, languages_of
from recommend.standing import standing_of
from recommend.stored import LiveResults


class Ranker:
    def __init__(self, reader: Reader, results: LiveResults | None = None) -> None:
        self.reader, self.results = reader, results or LiveResults()
        self.offer = LiveOffer(reader, self.results)

    def for_reader(
        self, limit: int, leave_out: Collection[int] = (), *, reading: str = "", algorithm: str = ""
    ) -> list[Pick]:
        """`reading` is the language of the post that the list stands under."""
        results, audience = self.results, self.audience
        algorithm = algorithm or results.algorithm
        if reading:
            audience = replace(audience, languages=audience.languages.while_reading(reading))
        if algorithm == "item-cf":
            picks = self._item_cf.for_reader(self.reader, audience.history.left_out)
            return lists.in_own_order(picks, audience, limit, leave_out)
        return lists.for_reader(
            algorithm, results.model, results.scorers, audience, limit, leave_out
        )

    def like_post(self, post: Post, limit: int) -> list[Pick]:
        if self.results.algorithm == "item-cf":
            picks = [Pick(*pair, SAME_READERS) for pair in self._item_cf.like_post(post.pk)]
        else:
            picks = similar.like_post(self.results.model, post.pk)
        known = self.audience.languages
        languages = known.while_reading(post.language)
        # A reader who is not known yet gets the closest posts of any language.
        languages = languages if known.wanted else languages.or_any()
        own = versions_of(post)
        picks = [pick for pick in picks if pick.post not in own]
        return similar.on_offer(picks, self.offer, languages, limit)

    def knows_nothing(self) -> bool:
        return not len(self.audience.history.posts) and not any(self.offer.follows.values())

    def explained(self, picks: Sequence[Pick], algorithm: str = "") -> Sequence[Pick]:
        """item-cf stores no causes, so it finds them for the posts that are shown.

        An experiment's picks were explained before they were mixed.
        """
        is_item_cf = (algorithm or self.results.algorithm) == "item-cf"
        if not is_item_cf or not any(one.reason == TASTE and not one.team for one in picks):
            return picks
        return self._item_cf.explained(self.reader, self.audience.history.left_out, picks)

    @cached_property
    def audience(self) -> lists.Audience:
        setbacks, has_removed = standing_of(self.reader)
        history = history_of(self.reader, has_removed_interests=has_removed)
        languages = languages_of(self.reader, history)
        return lists.Audience(history, languages, self.offer, setbacks=setbacks)

    @cached_property
    def _item_cf(self) -> ItemCF:
        return ItemCF(self.results.parts.get("item-cf"))


def versions_of(post: Post) -> list[int]:
    """The page itself offers a post's translation, so the suggestions under it don't."""
    if not post.translation_group:
        return [post.pk]
    versions = Post.objects.filter(translation_group=post.translation_group)
    return list(versions.values_list("pk", flat=True))
