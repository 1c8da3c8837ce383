import networkx as nx
import pytest
from django.core.management import CommandError

from blogrec.accounts.models import User
from tests.api import Api
from tests.factories import command, favorite, like, make_post, make_user, read
from tests.friends.site import befriend, in_api, on_page, press
from tests.pages import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def printed(*arguments):
    header, *rows = command("suggest_friends", *arguments).splitlines()
    assert header == "user,suggestion,common_friends"
    return rows


def suggested(user):
    """The same in the API, on the page, and from both forms of the command."""
    rows = Api(user).get("friends/suggestions/").json()["results"]
    names = [row["person"]["username"] for row in rows]
    assert on_page(user, "/friends/suggestions/") == names
    lines = [
        f"{user},{name},{row['common_count']}"
        for name, row in zip(names, rows, strict=True)
        if row["reason_code"] == "common_friends"
    ]
    assert printed("--user", user.username) == lines
    assert [line for line in printed("--all") if line.startswith(f"{user},")] == lines
    return dict(zip(names, rows, strict=True))


def test_six_friends(six):
    assert printed("--all") == []
    command("run_job", "friends")
    pairs = ["Tom Netty 2", "Cat Netty 1", "Cat Hadoop 3", "Hello Spring 3", "Spring Netty 1"]
    both = [f"{x},{y},{n}" for a, b, n in map(str.split, pairs) for x, y in ((a, b), (b, a))]
    assert sorted(printed("--all")) == sorted(both)
    assert printed("--user=Cat", "--top=1") == ["Cat,Hadoop,3"]
    shared = suggested(six["Cat"])["Hadoop"]["common_friends"]
    assert {friend["username"] for friend in shared} == {"Tom", "Hello", "Spring"}
    with pytest.raises(CommandError, match="no active user 'dog'"):
        printed("--user=dog")

    press(six["Hello"], "unfriend", six["Cat"])
    User.objects.filter(username="Tom").update(is_active=False)
    assert {name: row["common_count"] for name, row in suggested(six["Cat"]).items()} == {
        "Hadoop": 1
    }


def test_counts_equal_networkx_from_file_to_output(import_friends):
    graph = nx.powerlaw_cluster_graph(120, 4, 0.5, seed=1)
    import_friends("\n".join(nx.generate_adjlist(graph)))
    command("run_job", "friends")
    counts = {(a, b): len(nx.common_neighbors(graph, a, b)) for a, b in nx.non_edges(graph)}
    both = {f"{x},{y},{n}" for (a, b), n in counts.items() if n for x, y in ((a, b), (b, a))}
    assert set(printed("--all", "--top=200")) == both


def test_each_exclusion_holds_at_once_and_after_the_next_run(import_friends):
    names = "ann kept friend asked asking blocked blocker dismissed gone shy"
    import_friends(f"hub {names}\n")
    ann, _, friend, asked, asking, blocked, blocker, dismissed, gone, shy = (
        User.objects.get(username=name) for name in names.split()
    )
    command("run_job", "friends")
    assert set(suggested(ann)) == set(names.split()[1:])

    befriend(ann, friend)
    press(ann, "request", asked)
    press(asking, "request", ann)
    press(ann, "block", blocked)
    press(blocker, "block", ann)
    press(ann, "dismiss", dismissed)
    User.objects.filter(pk=gone.pk).update(is_active=False)
    signed_in(shy).post("/friends/suggestions/me/", {"state": "off"})
    assert list(suggested(ann)) == ["kept"]
    command("run_job", "friends")
    assert list(suggested(ann)) == ["kept"]
    assert "ann" in set(suggested(dismissed)) & set(suggested(shy))
    assert on_page(ann, "/friends/suggestions/dismissed/") == ["dismissed"]

    Api(ann).delete("friends/dismissals/dismissed/")
    assert in_api(ann, "dismissals/") == []
    assert Api(shy).get("friends/settings/").json() == {"suggestible": False}
    Api(shy).patch("friends/settings/", {"suggestible": True})
    command("run_job", "friends")
    assert set(suggested(ann)) == {"kept", "dismissed", "shy"}


def test_taste_fills_a_short_list_and_ignores_others_favorites_and_reads():
    ann, author, twin, cousin, saver, shy = (
        make_user(name) for name in ["ann", "author", "twin", "cousin", "saver", "shy"]
    )
    first, second = (make_post(title, author=author) for title in ("First", "Second"))
    like(ann, first)
    favorite(ann, second)
    like(cousin, first)
    like(twin, first, second)
    like(shy, first, second)
    Api(shy).patch("friends/settings/", {"suggestible": False})
    favorite(saver, first, second)
    read(saver, first, second)
    command("run_job", "friends")
    assert [(name, row["reason_code"]) for name, row in suggested(ann).items()] == [
        ("author", "similar_author"),
        ("twin", "similar_reader"),
        ("cousin", "similar_reader"),
    ]
    assert signed_in(ann).get("/friends/suggestions/").text.count("Similar taste") == 3
    Api(ann).put("friends/dismissals/twin/")
    press(author, "request", ann)
    assert list(suggested(ann)) == ["cousin"]
