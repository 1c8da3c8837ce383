from blogrec.follows import actions
from blogrec.friends.actions import block
from tests.comments.talk import told
from tests.factories import make_post, make_user
from tests.pages import react, signed_in, titles


def follow(user, path, state="on"):
    return signed_in(user).post(f"/follow/{path}/", {"state": state}, follow=True)


def test_the_feed_holds_each_followed_post_once(ann, bob, api):
    make_post("By Bob", author=bob)
    make_post("Tagged", tags=["数据库"])
    make_post("Filed", category="Food")
    make_post("All three", author=bob, tags=["数据库", "x"], category="Food")
    make_post("Unrelated", tags=["x"])
    make_post("Draft", author=bob, status="draft")
    make_post("About", author=bob, is_page=True)
    make_post("Own", author=ann, category="Food")
    assert titles(signed_in(ann).get("/following/")) == []
    for path in ["author/bob", "tag/数据库", "category/food", "author/bob"]:
        assert "Unfollow" in follow(ann, path).text
    expected = ["All three", "Filed", "Tagged", "By Bob"]
    assert titles(signed_in(ann).get("/following/")) == api(ann).listed("me/feed/") == expected
    assert signed_in(ann).get("/me/following/").text.count("Unfollow") == 3
    follow(ann, "tag/数据库", "off")
    assert "Tagged" not in titles(signed_in(ann).get("/following/"))


def test_follows_and_likes_notify_until_undone_and_favorites_never(post, ann, client):
    follow(ann, "author/writer")
    for kind in ["like", "like", "favorite"]:
        react(signed_in(ann), post, kind)
    react(client, post, "like")
    assert told(post.author) == [("follow", "ann"), ("like", "ann")]
    assert "1 follower<" in client.get("/@writer/").text
    follow(ann, "author/writer", "off")
    react(signed_in(ann), post, "like", "off")
    assert told(post.author) == []


def test_what_cannot_be_followed(ann, bob, monkeypatch):
    make_post(status="draft", tags=["secret"])
    assert follow(ann, "tag/secret").status_code == 404
    assert "follow yourself" in follow(ann, "author/ann").text
    assert follow(ann, "author/bob", "maybe").status_code == 400
    monkeypatch.setattr(actions, "MAX_FOLLOWS", 1)
    follow(ann, "author/bob")
    assert "up to 1" in follow(ann, "author/writer").text
    assert "up to 1" not in follow(ann, "author/bob").text


def test_a_block_hides_follows_both_ways(ann, bob, api):
    make_post(author=bob)
    follow(ann, "author/bob")
    assert "/@ann/" in signed_in(bob).get("/me/followers/").text
    block(bob, ann)
    assert "/@ann/" not in signed_in(bob).get("/me/followers/").text
    assert api(ann).listed("me/feed/") == api(ann).listed("me/following/", "author") == []
    assert follow(ann, "author/bob").status_code == 404


def test_through_the_api(ann, api, guest):
    author = make_user("a/b 名")
    make_post(tags=["rust"])
    assert guest.put("me/following/tags/rust/").status_code == 401
    for path in ["authors/a/b 名", "tags/rust"]:
        assert api(ann).put(f"me/following/{path}/").status_code == 204
    assert api(ann).listed("me/following/", "tag") == ["rust", None]
    assert [user["username"] for user in api(author).listed("me/followers/", "user")] == ["ann"]
    profile = api(ann).get("users/a/b 名/").json()
    assert (profile["follower_count"], profile["followed"]) == (1, True)
    assert "Unfollow" in signed_in(ann).get(author.get_absolute_url()).text
    api(ann).delete("me/following/authors/a/b 名/")
    assert api(author).listed("me/followers/", "user") == []
