"""The posts most like one post: by subject, and by the readers whom they share."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hadoop.kernels.content import LEAST_SIMILAR
from hadoop.ranking.languages import Languages
from hadoop.ranking.model import CO_READERS, CONTENT, Model
from hadoop.ranking.offer import Offer
from hadoop.ranking.picks import SAME_READERS, SAME_SUBJECT, Pick

# At this weight, ten readers in common count about as much as a close subject.
_CO_READERS_WEIGHT = 0.8
# A post that the closest ones are also close to shares their subject, and not just some words.
_CLOSEST, _SECOND_OPINION_WEIGHT = 5, 0.3


def like_post(model: Model, post: int) -> list[Pick]:
    """Best first, and only those that really are alike."""
    subject, readers = (_scores(model, part, post) for part in (CONTENT, CO_READERS))
    seconded, picks = _seconded(model, subject), []
    for other in subject.keys() | readers.keys():
        by_subject = subject.get(other, 0.0)
        by_readers = _CO_READERS_WEIGHT * readers.get(other, 0.0)
        is_on_subject = by_subject >= LEAST_SIMILAR
        if is_on_subject or by_readers:
            reason = SAME_SUBJECT if is_on_subject and by_subject >= by_readers else SAME_READERS
            score = by_subject + by_readers + _SECOND_OPINION_WEIGHT * seconded[other]
            picks.append(Pick(other, score, reason))
    return sorted(picks, key=lambda pick: (-pick.score, pick.post))


def on_offer(picks: Sequence[Pick], offer: Offer, languages: Languages, limit: int) -> list[Pick]:
    """Nothing fills up a short list, since it would not be like the post."""
    origins = offer.among([pick.post for pick in picks])
    choices = [languages] if languages.is_firm else [languages, languages.or_any()]
    suited = (
        pick
        for choice in choices
        for pick in picks
        if pick.post in origins and origins[pick.post].suits(choice)
    )
    return list(dict.fromkeys(suited))[:limit]


def _seconded(model: Model, subject: dict[int, float]) -> defaultdict[int, float]:
    """Each post's mean closeness to the closest posts, weighted by how close those are."""
    closest = sorted(subject, key=lambda post: (-subject[post], post))[:_CLOSEST]
    weights = np.array([subject[post] for post in closest])
    edges = model.neighbors(CONTENT, np.array(closest, int))
    shares = edges["score"] * weights[edges["source"]] / max(weights.sum(), 1e-9)
    means: defaultdict[int, float] = defaultdict(float)
    for post, share in zip(edges["post"].tolist(), shares.tolist(), strict=True):
        means[post] += share
    return means


def _scores(model: Model, part: str, post: int) -> dict[int, float]:
    edges = model.neighbors(part, np.array([post]))
    return dict(zip(edges["post"].tolist(), edges["score"].tolist(), strict=True))
