"""Accuracy of user-agent recognition: python -m benchmarks.user_agents FOLDER

FOLDER has JSON Lines of `ua`, `os`, `brand`, `client` and `bot`, named as in Matomo's
device-detector, and a `group` to report by. An empty label is not scored.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

from hadoop.user_agents import describe

# Matomo's names for what has another name, or is part of something wider, here.
_OUR_NAME = {
    "os": {"ipados": "ios", "mac": "macos", "gnu/linux": "linux", "ubuntu": "linux"}
    | {"openharmony": "harmonyos", "chrome os": "chromeos"},
    "brand": {"poco": "xiaomi", "iqoo": "vivo", "tecno mobile": "tecno"},
    "client": {
        **dict.fromkeys(["chrome mobile", "chrome mobile ios"], "chrome"),
        **dict.fromkeys(["firefox mobile", "firefox mobile ios"], "firefox"),
        **dict.fromkeys(["opera mobile", "opera mini", "opera touch"], "opera"),
        **dict.fromkeys(["baidu box app", "baidu browser"], "baidu"),
        **dict.fromkeys(["heytapbrowser", "oppo browser"], "oppo browser"),
        "chrome webview": "android webview",
        "mobile safari": "safari",
        "microsoft edge": "edge",
        "ie mobile": "internet explorer",
        "huawei browser mobile": "huawei browser",
        "miui browser": "mi browser",
        "samsung browser": "samsung internet",
        "google search app": "google app",
        "sogou mobile browser": "sogou browser",
    },
}


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    if not rows:
        raise SystemExit(f"{folder} has no .jsonl file with agents.")
    # A first pass compiles the patterns, which a process does once.
    for row in rows:
        describe(row["ua"])
    started = time.process_time()
    agents = [describe.__wrapped__(row["ua"]) for row in rows]
    milliseconds = (time.process_time() - started) / len(rows) * 1000

    scores: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for row, agent in zip(rows, agents, strict=True):
        results = {"bot found" if row["bot"] else "person kept": agent.is_bot == bool(row["bot"])}
        for label, ours in {"os": agent.os, "brand": agent.brand, "client": agent.browser}.items():
            if theirs := (row[label] or "").lower():
                results[label] = ours.lower() == _OUR_NAME[label].get(theirs, theirs)
        for label, is_right in results.items():
            for group in ("all", row["group"]):
                scores[group, label].append(is_right)
    for (group, label), found in sorted(scores.items()):
        print(
            f"{group:16}{label:12}{sum(found):5} of {len(found):<5}{sum(found) / len(found):7.1%}"
        )
    print(f"{milliseconds:.2f} ms of CPU an agent, uncached")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
