from tests.factories import make_post


def test_labels_count_public_posts(guest):
    make_post(category="Code", tags=["C", "C++"])
    make_post(category="Code", tags=["C++"])
    make_post(category="Unused", tags=["C", "secret"], status="draft")
    assert guest.listed("tags/", "slug") == ["c-plus-plus", "c"]
    assert guest.listed("tags/", "post_count") == [2, 1]
    assert guest.listed("categories/", "name") == ["Code", "Unused"]
    assert guest.listed("categories/", "post_count") == [2, 0]
    assert guest.get("categories/code/").json()["post_count"] == 2
    assert guest.get("tags/secret/").status_code == 404
