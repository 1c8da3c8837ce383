import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from blogrec.accounts.actions import issue_token
from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core.images import stored_image_path
from blogrec.follows.actions import set_following
from blogrec.friends import actions as friends
from blogrec.moderation.actions import report
from tests.comments.talk import count, say, thread
from tests.factories import PASSWORD, like, make_post, make_user
from tests.pages import signed_in


def picture(color="teal"):
    data = io.BytesIO()
    Image.new("RGB", (600, 400), color).save(data, "PNG")
    return SimpleUploadedFile("me.png", data.getvalue())


def unzipped(response):
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_download_has_every_apps_rows_and_nobodys_secrets(post, ann, bob, api):
    token, stranger = issue_token(bob), make_user("stranger")
    make_post("Plans", author=bob, status="draft", body="草稿")
    say(bob, post, "你好")
    like(bob, post)
    set_following(bob, post.author, True)
    friends.send_request(ann, bob)
    report(stranger, bob, "spam")
    friends.block(stranger, bob)
    api(bob).put("me/avatar/", {"file": picture()}, format="multipart")

    files = unzipped(signed_in(bob).post("/me/data/download/"))
    assert unzipped(api(bob).post("me/data/", HTTP_ACCEPT="application/zip")).keys() == files.keys()

    def column(table, name):
        return [row[name] for row in json.loads(files[f"data/{table}.json"])]

    assert column("account", "username") == ["bob"]
    assert column("comments.comment.author", "body") == ["你好"]
    assert column("behavior.event.user", "kind") == ["Like"]
    assert column("behavior.event.user", "post") == ["hello"]
    assert column("follows.follow.user", "author") == ["writer"]
    assert column("friends.friendship.high", "low") == ["ann"]
    assert column("notifications.notification.recipient", "actor") == ["ann"]
    assert "草稿" in files["writing/posts/plans.md"].decode()
    assert sum(name.endswith(".webp") for name in files) == 1
    for secret in [token, bob.password, "stranger", ann.email]:
        assert secret.encode() not in b"".join(files.values())


def test_deleting_an_account_needs_its_password_and_spares_others_replies(
    post, ann, bob, django_capture_on_commit_callbacks
):
    say(ann, make_post(author=bob), "Goes with the post")
    say(ann, post, "Reply", say(bob, post, "Mine"))
    say(bob, post, "Also mine")
    like(bob, post)
    browser = signed_in(bob)
    browser.post("/me/profile/", {"avatar": picture("navy")})
    avatar = stored_image_path(User.objects.get(pk=bob.pk).avatar)
    assert "not your current password" in browser.post("/me/data/", {"password": "wrong"}).text
    with django_capture_on_commit_callbacks(execute=True):
        assert browser.post("/me/data/", {"password": PASSWORD}).url == "/"
    assert browser.get("/me/").status_code == 302
    assert (thread(post), count(post), post.like_count) == (["-", ">Reply"], 1, 0)
    assert list(Post.objects.all()) == [post]
    assert not avatar.exists()


def test_the_last_administrator_stays(api):
    first, second = (api(make_user(name, is_staff=True, is_superuser=True)) for name in "ab")
    assert first.post("me/delete/", {"password": PASSWORD}).status_code == 204
    assert "only administrator" in second.post("me/delete/", {"password": PASSWORD}).text


@pytest.mark.parametrize("through_api", [False, True])
def test_an_avatar_is_cropped_shown_and_removable(ann, api, client, through_api):
    def send(file):
        if through_api:
            return api(ann).put("me/avatar/", {"file": file}, format="multipart")
        return signed_in(ann).post("/me/profile/", {"avatar": file})

    assert "not a whole JPEG" in send(SimpleUploadedFile("me.png", b"text")).text
    send(picture())
    url = api(ann).get("me/").json()["avatar"]
    assert Image.open(stored_image_path(url)).size == (256, 256)
    signed_in(ann).post("/me/profile/", {"nickname": "Ann"})
    assert url in client.get("/@ann/").text
    if through_api:
        api(ann).delete("me/avatar/")
    else:
        signed_in(ann).post("/me/profile/", {"remove_avatar": ""})
    assert url not in client.get("/@ann/").text


@pytest.mark.parametrize("mistake", [{"phone": "none"}, {"email": "no-password@example.org"}])
def test_a_refused_profile_asks_for_its_avatar_again(ann, mistake):
    assert "Choose it again" not in signed_in(ann).post("/me/profile/", mistake).text
    page = signed_in(ann).post("/me/profile/", mistake | {"avatar": picture()})
    assert "Choose it again" in page.text
