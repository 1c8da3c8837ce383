"""Deciding which parts a run builds, and writing their input."""

import math
from dataclasses import asdict, astuple, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import Count, Max
from django.utils import timezone

from blogrec.core.bulk import batches
from blogrec.core.models import JobState, Run
from blogrec.core.queries import live_run
from blogrec.core.registry import Plan, Stage, Workspace
from blogrec.meaning import vectors
from hadoop.blocks import write_blocks
from hadoop.content_neighbors import SUBJECTS_FILE
from hadoop.kernels import co_readers, meanings, rp3
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.content import NEIGHBORS_KEPT
from hadoop.kernels.visits import DAY, HOUR
from recommend import event_input, export, fresh, model_files, trend_update
from recommend.census import census, last_ids
from recommend.experiments.running import parts_to_build
from recommend.parts import JOB, VERSION, Part, parts_of

EVENTS_PER_PARTITION = 4_000_000
# Analyzing text is most of the work, and each file gets a task.
_POSTS_A_FILE = 8000
# A costly part whose input has changed waits this long, unless the input grew or shrank by
# this share. So a young site is not stuck with what it learned from its first few events.
_PATIENCE = {
    "tuning": (DAY, 0.5),
    "factors": (HOUR, 0.05),
    "co-readers": (HOUR, 0.05),
    "rp3": (HOUR, 0.01),
    "content": (HOUR, 0.01),
}
# Up to here `content` and `rp3` take seconds, so they do not wait, and `trends` is built whole.
_FEW_POSTS, _FEW_EVENTS = 1000, 200_000


@dataclass(frozen=True)
class _Input:
    path: Path
    digest: str
    amount: int
    # Of the readers, whose events the file holds.
    share: float = 1


class Planner:
    def __init__(self, run: Run, workspace: Workspace) -> None:
        self._run, self._workspace = run, workspace
        self._now, self._size = timezone.now().timestamp(), export.post_id_limit()
        live = live_run(JOB)
        has_problem = JobState.objects.filter(name=JOB).exclude(problem="").exists()
        kept = {} if run.forced or has_problem else parts_of(live)
        self._parts = {
            name: part
            for name, part in kept.items()
            if part.version == VERSION and model_files.exists(name, part)
        }
        # Taken before any vector is read, so that the 5-second task misses none.
        self._meanings = vectors.stamp()
        # Likewise before any event is read.
        self._last_events = last_ids()
        self._tuning = live.details.get("tuning") if live and "tuning" in self._parts else None
        self._census, self._last_time = cache(census), 0

    def plan(self, algorithm: str) -> Plan:
        in_use = parts_to_build(algorithm)
        due = {name for name in in_use if self._is_due(name)}
        if "tuning" in due:
            due |= {"content", "factors"}
        if "content" in in_use and "content" not in due:
            fresh.refresh()
        updated = self._update_trends(due) if "trends" in in_use else []
        built = [name for name in in_use if name in due and name not in updated]
        self._export([name for name in built if name != "content"])
        stages: list[Stage] = []
        for name in built:
            self._parts[name] = self._new_part(name)
            stages += self._stages(name, due) if self._parts[name].amount else []
        parts = {name: asdict(part) for name, part in sorted(self._parts.items())}
        details: dict[str, Any] = {"algorithm": algorithm, "parts": parts, "tuning": self._tuning}
        details |= {"latest": self._last_time, "in_use": in_use, "updated": updated}
        records = self._input_of("item-cf" if in_use == ["item-cf"] else "trends").amount
        return Plan(
            stages, records, details, repr((algorithm, in_use, sorted(self._parts.items())))
        )

    def _new_part(self, name: str) -> Part:
        source = self._input_of(name)
        stamp = [self._meanings.version, self._meanings.last_row] if name == "content" else []
        last_events = self._last_events if name == "trends" else []
        facts = self._now, source.digest, source.amount, VERSION, stamp, last_events
        return Part(self._run.pk, *facts)

    def _update_trends(self, due: set[str]) -> list[str]:
        """An update misses what was taken back, so they are rebuilt with any other part."""
        if self._input_of("trends").amount <= _FEW_EVENTS or "trends" not in self._parts:
            return []
        if due - {"trends", "content", "item-cf"}:
            due.add("trends")
            return []
        new = self._new_part("trends")
        if "trends" not in due or not trend_update.update(self._parts["trends"], new):
            return []
        self._parts["trends"] = new
        return ["trends"]

    def _is_due(self, name: str) -> bool:
        part, source = self._parts.get(name), self._input_of(name)
        if not part or part.source == source.digest:
            return not part
        if name not in _PATIENCE or (name == "rp3" and source.amount <= _FEW_EVENTS):
            return True
        seconds, share = _PATIENCE[name]
        change = abs(source.amount - part.amount)
        if name == "content":
            if source.amount <= _FEW_POSTS or not fresh.has_todays_model(part):
                return True
            change = max(change, fresh.changed_since(part).count(), len(fresh.embedded_since(part)))
            share = min(share, fresh.MOST_FRESH_POSTS / max(part.amount, 1))
        return self._now - part.built_at >= seconds or change > share * part.amount

    def _input_of(self, name: str) -> _Input:
        if name == "content":
            return self._posts
        # item-cf counts no guests or comments, also when an experiment builds it beside others.
        events = self._census(in_full=name != "item-cf")
        share = event_input.share_of_readers(name, events.by_readers)
        file = "accounts-events" if name == "item-cf" else f"events-{share:.6f}"
        digest = " ".join(map(str, [events.digest, *self._options().values()]))
        # Only trends learn from posts being published.
        amount = events.by_readers + events.by_authors * (name == "trends")
        return _Input(self._workspace.input / file, digest, amount, share)

    def _export(self, parts: list[str]) -> None:
        for in_full in (False, True):
            inputs = [self._input_of(name) for name in parts if in_full == (name != "item-cf")]
            if shares := {one.path: one.share for one in inputs}:
                self._last_time = event_input.write_events(shares, self._size, in_full=in_full)

    @cached_property
    def _posts(self) -> _Input:
        """The text itself is written only if it is needed."""
        posts = export.published_posts().aggregate(count=Count("pk"), last=Max("updated_at"))
        digest = " ".join(map(str, [posts["count"], posts["last"], *self._meanings]))
        return _Input(self._workspace.input / "posts", digest, posts["count"])

    def _options(self) -> dict[str, int]:
        return {
            "cap": settings.RECOMMEND_USER_CAP,
            "item-cf-top": settings.RECOMMEND_NEIGHBORS,
            "length": settings.RECOMMEND_LIST_LENGTH,
        }

    def _stages(self, part: str, due: set[str]) -> list[Stage]:
        if part == "content":
            return [self._content_stage()]
        cap, item_cf_top, length = self._options().values()
        source, size, output = self._input_of(part), self._size, self._workspace.output
        inputs = [source.path]
        partitions = math.ceil(source.amount * source.share / EVENTS_PER_PARTITION)
        neighbors = "hadoop.post_neighbors:PostNeighbors"
        walk: dict[str, object] = {"size": size, "cap": cap, "top": rp3.neighbors_kept(size)}
        match part:
            case "item-cf":
                lists = {"size": size, "top": length}
                shipped = {"neighbors": output("neighbors")}
                return [
                    Stage(
                        "neighbors", neighbors, inputs, walk | {"top": item_cf_top}, {}, partitions
                    ),
                    Stage("lists", "hadoop.user_lists:UserLists", inputs, lists, shipped),
                ]
            case "rp3":
                return [Stage(part, neighbors, inputs, walk | {"method": part}, {}, partitions)]
            case "co-readers":
                options = walk | {"method": part, "top": co_readers.NEIGHBORS_KEPT}
                return [Stage(part, neighbors, inputs, options, {}, partitions)]
            case "trends":
                options, shipped = {"latest": self._last_time}, {}
                job = "hadoop.post_trends:PostTrends"
            case "tuning":
                options = walk | {"item-cf-top": item_cf_top}
                shipped = {"content": output("content")} if self._posts.amount else {}
                job = "hadoop.blend_tuning:BlendTuning"
            case _:
                chosen = AlsSettings(**(self._tuning or {}).get("als", {}))
                options = {"cap": cap, "settings": ",".join(map(str, astuple(chosen)))}
                shipped = {"tuning": output("tuning")} if "tuning" in due else {}
                job = "hadoop.post_factors:PostFactors"
        return [Stage(part, job, inputs, options, shipped, single_task=True)]

    def _content_stage(self) -> Stage:
        posts = export.published_posts().filter(pk__lt=self._size).order_by("pk")
        stamps = {pk: export.stamp_of(time) for pk, time in posts.values_list("pk", "updated_at")}
        self._posts.path.mkdir()
        for number, ids in enumerate(batches(stamps, _POSTS_A_FILE)):
            write_blocks(self._posts.path / f"texts-{number}", export.text_blocks(ids, len(stamps)))
        rows = {"post": np.array(list(stamps), int), "stamp": np.array(list(stamps.values()), int)}
        model_files.save(self._run.pk, "stamps", rows)
        options = {"posts": len(stamps), "top": NEIGHBORS_KEPT}
        return Stage(
            "content",
            "hadoop.content_neighbors:ContentNeighbors",
            [self._posts.path],
            options,
            self._shipped_subjects(list(stamps)),
            whole_files=True,
        )

    def _shipped_subjects(self, posts: list[int]) -> dict[str, Path]:
        if not self._meanings.version:
            return {}
        ids, plain = vectors.subjects(posts)
        center = meanings.center_of(plain)
        subjects = meanings.centered(ids, plain, center)
        model_files.save(self._run.pk, "subjects", subjects | {"center": center})
        folder = self._workspace.input / "subjects"
        folder.mkdir()
        write_blocks(folder / SUBJECTS_FILE, [subjects])
        return {"subjects": folder}
