from playwright.sync_api import expect

from tests.browser import open_page
from tests.factories import PASSWORD, command, favorite, like, make_post, make_user


def test_a_favorite_and_a_run_change_for_you(live_server):
    seed, companion, popular = map(make_post, ["Seed", "Companion", "Popular"])
    favorite(make_user("similar"), seed, companion)
    for name in "abcdef":
        like(make_user(name), popular)

    with open_page(live_server) as page:
        page.goto("/register/")
        page.fill("[name=username]", "newcomer")
        page.fill("[name=password]", PASSWORD)
        page.fill("[name=password_again]", PASSWORD)
        page.get_by_role("button", name="Register").click()
        page.wait_for_url("**/for-you/")
        best = page.locator(".post-card").first
        expect(best.locator(".post-title")).to_have_text("Popular")

        page.get_by_role("link", name="Seed", exact=True).click()
        star = page.locator(f"#favorite-{seed.pk}")
        star.click()
        expect(star).to_have_attribute("aria-pressed", "true")

        command("run_job", "recommend")
        page.goto("/for-you/")
        expect(best.locator(".post-title")).to_have_text("Companion")
        expect(best.locator(".reason")).to_contain_text("Seed")
