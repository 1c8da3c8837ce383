from tests.factories import command, favorite, like, make_post, make_user, read


def test_guests_get_hot_posts_with_reasons(guest):
    hot, _ = make_post("Hot"), make_post("Quiet")
    favorite(make_user(), hot)
    first, second = guest.get("recommendations/").json()["results"]
    assert first.items() >= guest.get("posts/?ordering=hot").json()["results"][0].items()
    assert (first["title"], second["title"]) == ("Hot", "Quiet")
    assert first["score"] >= second["score"]
    assert first["reason"] and first["reason_code"]


def test_pages_leave_out_own_and_read_posts_and_do_not_overlap(member):
    make_post("Own", author=member.user)
    read(member.user, make_post("Read"))
    for title in "ABCD":
        make_post(title)
    pages = [member.listed(f"recommendations/?page_size=2&page={n}") for n in (1, 2)]
    assert sorted(pages[0] + pages[1]) == list("ABCD")


def test_a_run_brings_what_similar_readers_favorited(member, guest, transactional_db):
    seed, companion, popular = map(make_post, ["Seed", "Companion", "Popular"])
    favorite(make_user("similar"), seed, companion)
    for name in "abc":
        like(make_user(name), popular)
    member.post(f"posts/{seed.pk}/favorite/")
    command("run_job", "recommend")
    best = member.get("recommendations/").json()["results"][0]
    assert best["title"] == "Companion"
    assert "Seed" in best["reason"]
    assert guest.listed(f"posts/{seed.pk}/related/")[0] == "Companion"
