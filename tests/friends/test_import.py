import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from blogrec.accounts.models import User
from blogrec.friends import actions
from blogrec.friends.friend_files import read_friends
from blogrec.friends.models import Friendship
from tests.factories import make_user
from tests.friends.site import in_api


def stored():
    pairs = Friendship.objects.accepted().values_list("low__username", "high__username")
    return sorted("-".join(sorted(pair)) for pair in pairs)


@pytest.mark.parametrize(
    "text",
    [
        "user,friend\nann,bob\nbob,ann\nann,bob\n李雷,ann\n",
        "\ufeffMy friends\r\n\r\nFriend;User ID\r\nbob;ann\r\n;\r\n ann ;李雷",
        "ann bob 李雷\nbob ann\n李雷\n",
        "# a user, then friends\nuser friends\n\nann:\tbob\u3000 李雷 \r\n",
    ],
)
def test_every_form_gives_the_same_friendships_once(import_friends, text):
    for _ in range(2):
        import_friends(text)
        assert stored() == ["ann-bob", "ann-李雷"]
    assert [user.has_usable_password() for user in User.objects.all()] == [False] * 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,friend\nann,bob\ncy,cy\n", "line 3: 'cy' can't be their own friend"),
        ("\nFriend ID\nbob\nCy Young\n", "line 2: the header has only the column 'Friend ID'"),
        ("user,friend\nann,bob\nｂｏｂ,cy\n", "'bob' and 'ｂｏｂ' differ only in case or width"),
        ("user,friend\nann,bob\ncy,\n", "line 3: the friend is missing"),
        ("user,friend\nann,bob,cy\n", "line 2: the row has more cells"),
        ("ann bob\n\ncy ann cy\n", "line 3: 'cy' can't be their own friend"),
        (f"ann bob\ncy {'x' * 151}\n", "line 2: the friend has over 150 characters"),
        ("Mary Ann,bob\n", "line 1: .* needs the header user,friend"),
        ("ann-bob\ncy-di\n", "line 1: no line names a friend"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_stored(import_friends, text, cause):
    with pytest.raises(CommandError, match=cause):
        import_friends(text)
    assert not User.objects.exists()


def test_a_request_is_settled_and_a_block_stands(import_friends):
    ann, bob, cy = (make_user(name) for name in ("ann", "bob", "cy"))
    actions.send_request(ann, bob)
    actions.block(cy, ann)
    import_friends("ann bob cy Dee\n")
    assert stored() == ["Dee-ann", "ann-bob"]
    assert in_api(bob, "requests/received/") == list(bob.notifications.all()) == []


names = st.text("abcAB李雷🍣_.@-", min_size=1, max_size=4)


@given(st.lists(st.lists(names, min_size=2, max_size=5, unique=True), max_size=6))
def test_both_formats_read_back_what_was_written(lists):
    pairs = [(user, friend) for user, *friends in lists for friend in friends]
    table = ["user,friend\n", *(f"{user},{friend}\n" for user, friend in pairs)]
    for lines in (table, [" ".join(line) + "\n" for line in lists]):
        assert read_friends(iter(lines)).select("user", "friend").rows() == pairs
