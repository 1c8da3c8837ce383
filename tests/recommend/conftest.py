from types import SimpleNamespace

import pytest

from recommend import shown, tallies
from recommend.experiments import votes
from tests.factories import favorite, like, make_post, make_user, read

SUBJECTS = {
    "rust": "Ownership, lifetimes and the borrow checker keep cargo crates safe.",
    "bread": "Sourdough starter, flour and a hot oven give a crisp loaf.",
    "tea": "龙井茶叶用八十度的泉水冲泡，茶汤清亮，回甘悠长。",
}


@pytest.fixture(autouse=True)
def no_notes_from_other_tests():
    for module in (shown, tallies, votes):
        module.gathered.take()


@pytest.fixture
def clubs(db):
    """Three subjects of eight posts, each by its own author, with readers of their own."""
    posts = {}
    for subject, text in SUBJECTS.items():
        posts[subject] = own = [
            make_post(f"{subject} {n}", author=make_user(f"{subject}-writer-{n}"), body=text)
            for n in range(8)
        ]
        for n in range(6):
            fan = make_user(f"{subject}-fan-{n}")
            like(fan, *own[n : n + 3])
            favorite(fan, own[0])
            read(fan, own[(n + 4) % 8], own[1])
    return SimpleNamespace(**posts)
