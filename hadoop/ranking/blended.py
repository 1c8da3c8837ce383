"""`default` for a reader with a history: their best posts, and a true reason for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hadoop.kernels.content import LEAST_SIMILAR
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.learned import Learned, candidates_of
from hadoop.ranking.model import CO_READERS, CONTENT, RP3
from hadoop.ranking.picks import (
    HISTORY,
    PERSONAL,
    POPULAR,
    READERS,
    SUBJECT,
    TASTE,
    TRENDING,
    Pick,
)
from hadoop.ranking.scoring import Blend, Candidates

# A feature that adds less than this to a score has not moved the post.
_LEAST_SHARE = 0.1
# A post has risen if it stands this much nearer the top than it would for a stranger.
_RISE = 0.7
# These lift nearly every post a little, so they are named only with a clear lead.
_DISCOUNTS = {TASTE: 0.5, TRENDING: 0.5}


@dataclass(frozen=True)
class Scorers:
    blend: Blend
    # It scores in place of the blend, on a site where it has done better.
    learned: Learned | None = None


class Blended:
    def __init__(self, evidence: Evidence, scorers: Scorers, count: int) -> None:
        self._evidence, self._blend = evidence, scorers.blend
        if scorers.learned and evidence.model.recent:
            scored = scorers.learned.scored(candidates_of(evidence))
        else:
            scored = scorers.blend.scored(Candidates.of(evidence))
        posts, names = scored.posts, (READERS, SUBJECT, TASTE, HISTORY, TRENDING)
        added = {name: scored.added_by(name) for name in names}
        if len(posts):
            # Trends lift every post of an active site, so only a lead over the usual one counts.
            added[TRENDING] -= np.median(added[TRENDING])
        leads = np.column_stack([added[name][:count] * _DISCOUNTS.get(name, 1) for name in names])
        # Each post's possible reasons, strongest first.
        orders = np.argsort(-leads, axis=1, kind="stable").tolist()
        counts = np.count_nonzero(leads > _LEAST_SHARE, axis=1).tolist()
        self._reasons = {
            post: [names[at] for at in order[:count]]
            for post, order, count in zip(posts[: len(leads)].tolist(), orders, counts, strict=True)
        }
        scores = scored.scores[:count]
        chances = np.exp(scores - scores.max(initial=-np.inf)).tolist()
        self.picks = [
            Pick(post, chance, reasons[0] if reasons else POPULAR)
            for (post, reasons), chance in zip(self._reasons.items(), chances, strict=True)
        ]

    def explained(self, laid: Sequence[Pick]) -> list[Pick]:
        """Whether the reader's acts lifted a post shows only once the list is laid out."""
        evidence, posts = self._evidence, np.array([pick.post for pick in laid], int)
        by_subject = evidence.causes(CONTENT, posts)
        by_readers = evidence.causes(RP3, posts) | evidence.causes(CO_READERS, posts)
        plain = evidence.model.trends.places(self._blend.half_life, posts, evidence.history.touched)

        def explain(slot: int, pick: Pick) -> Pick:
            has_risen = slot + 1 <= _RISE * (plain[slot] + 1)
            for reason in self._reasons[pick.post]:
                if reason == SUBJECT and by_subject[pick.post][2] >= LEAST_SIMILAR:
                    return Pick(pick.post, pick.score, reason, *by_subject[pick.post][:2])
                if reason == SUBJECT and has_risen:
                    return pick._replace(reason=HISTORY)
                if reason == READERS and has_risen:
                    return Pick(pick.post, pick.score, reason, *by_readers[pick.post][:2])
                if reason == TRENDING or (reason in (TASTE, HISTORY) and has_risen):
                    return pick._replace(reason=reason)
            return pick._replace(reason=POPULAR)

        return [
            explain(slot, pick) if pick.reason in PERSONAL else pick
            for slot, pick in enumerate(laid)
        ]
