"""A real post on a slow phone: python -m benchmarks.phone_page BLOG_FOLDER [--screenshots DIR]

The blog's post of median length among those with code: as it is, and with two generated photos,
since the public blogs come without theirs. Chromium has Lighthouse's mobile profile, and talks
to gunicorn.
"""

import argparse
import io
import shutil
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

import django
from PIL import Image
from playwright.sync_api import BrowserContext, sync_playwright

from benchmarks.measure import blogrec, scratch_site
from benchmarks.pages import running

ROUNDS = 3
PHONE: dict[str, Any] = {
    "viewport": {"width": 412, "height": 823},
    "device_scale_factor": 1.75,
    "is_mobile": True,
    "has_touch": True,
    "user_agent": "Mozilla/5.0 (Linux; Android 11) Chrome/130.0 Mobile Safari/537.36",
}
SLOW_4G = {"latency": 150, "downloadThroughput": 1_638_400 / 8, "uploadThroughput": 750_000 / 8}
CPU_SLOWDOWN = 4
_OBSERVE = """
window.seen = {paint: 0, shift: 0};
const watch = (type, note) => new PerformanceObserver((list) => list.getEntries().forEach(note))
    .observe({type, buffered: true});
watch("largest-contentful-paint", (entry) => { seen.paint = entry.startTime; });
watch("layout-shift", (entry) => { seen.shift += entry.value; });
"""


def photo(seed: int) -> bytes:
    """With detail at several scales, so that it packs about as well as a real one."""
    size, file = (2000, 1333), io.BytesIO()
    bands = [Image.effect_noise((40 + seed, 27), 70).resize(size) for _ in "rgb"]
    grain = Image.effect_noise((500, 333), 70).resize(size).convert("RGB")
    Image.blend(Image.merge("RGB", bands), grain, 0.2).save(file, "JPEG", quality=90)
    return file.getvalue()


def pages() -> dict[str, str]:
    from blogrec.blog.models import Post
    from blogrec.blog.uploads import save_image
    from blogrec.core.images import prepare_image

    posts = Post.objects.filter(status="published", html__contains="<pre")
    # Pictures on other sites would take the browser off this machine.
    by_length = sorted(posts.exclude(html__contains="<img"), key=lambda post: len(post.html))
    post = by_length[len(by_length) // 2]
    first, second = (save_image(prepare_image(photo(seed)), None).url for seed in range(2))
    body = f"![]({first})\n\n{post.body}\n\n![]({second})"
    copy = Post(title=post.title, body=body, status="published", published_at=post.published_at)
    copy.save()
    print(f"{post.title}: {len(post.body):,} characters")
    return {"as imported": post.get_absolute_url(), "with photos": copy.get_absolute_url()}


def visit(context: BrowserContext, url: str, screenshot: Path | None) -> dict[str, float]:
    page, kinds, figures = context.new_page(), {}, Counter[str]()
    tools = context.new_cdp_session(page)
    tools.on("Network.responseReceived", lambda got: kinds.update({got["requestId"]: got["type"]}))

    def count(done: dict[str, Any]) -> None:
        size = done["encodedDataLength"] / 1000
        figures.update({"requests": size > 0, "kB": size, f"{kinds[done['requestId']]} kB": size})

    tools.on("Network.loadingFinished", count)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_4G})
    tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    page.add_init_script(_OBSERVE)
    page.goto(url, wait_until="networkidle", timeout=120_000)
    seen = page.evaluate("seen")
    if screenshot:
        page.screenshot(path=screenshot)
    page.close()
    return {"largest paint ms": seen["paint"], "layout shift": seen["shift"], **figures}


def main(folder: Path, screenshots: Path | None) -> None:
    gunicorn = ["-m", "gunicorn", "blogrec.wsgi", "--threads=4", "--no-control-socket"]
    with scratch_site():
        blogrec("import_posts", folder)
        django.setup()
        paths = pages()
        with running([*gunicorn, "--log-level=warning"]) as (port, _), sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            for name, path in paths.items():
                url, rounds = f"http://127.0.0.1:{port}{path}", []
                for _ in range(ROUNDS):
                    with browser.new_context(**PHONE) as context:
                        shots = [screenshots and screenshots / f"{name}.png", None]
                        rounds.append([visit(context, url, shot) for shot in shots])
                for when, runs in zip(["first", "second"], zip(*rounds, strict=True), strict=True):
                    middle = {
                        key: statistics.median(run.get(key, 0) for run in runs) for key in runs[0]
                    }
                    figures = ", ".join(
                        f"{key} {round(value, 3):g}" for key, value in middle.items()
                    )
                    print(f"{name}, {when} visit: {figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--screenshots", type=Path)
    main(**vars(parser.parse_args()))
