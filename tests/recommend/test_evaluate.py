import random

import pytest
from django.core.management.base import CommandError

from blogrec.accounts.models import User
from tests.factories import command
from tests.recommend.lists import table

pytestmark = pytest.mark.django_db
MARCH_1 = 1_772_323_200
DAY = 86400


def write(path, rows):
    path.write_text("user,post,event,time\n" + "".join(f"{','.join(map(str, r))}\n" for r in rows))
    return path


def news_log(days, seed):
    """Three posts a day, which 25 readers like within two days if it is their subject."""
    chance = random.Random(seed)
    rows = []
    for day in days:
        for subject in range(3):
            post = f"p{day}-{subject}"
            rows.append((f"u{subject}", post, "view", MARCH_1 + day * DAY))
            for user in range(3, 28):
                if chance.random() < (0.7 if user % 3 == subject else 0.05):
                    time = MARCH_1 + day * DAY + chance.randrange(2 * DAY)
                    rows.append((f"u{user}", post, "like", time))
    return rows


def test_scores_of_a_log_worked_by_hand(tmp_path):
    noon = MARCH_1 + DAY // 2
    rows = [
        (f"u{n}", post, "view", noon) for post, count in [("a", 3), ("b", 2)] for n in range(count)
    ]
    rows += [("ann", "c", "view", noon), ("u0", "d", "view", noon - 9 * DAY)]
    # Ann's second choice by trend is a hit. Nothing could foresee the new post or the new user.
    rows += [("ann", "b", "like", noon + DAY), ("ann", "unborn", "like", noon + DAY)]
    rows += [("stranger", "a", "like", noon + DAY), ("u1", "a", "like", noon + DAY)]
    out = tmp_path / "rankings.csv"
    arguments = ["--events", write(tmp_path / "log.csv", rows), "--rankings", out]
    scores = table(command("evaluate", *arguments, "--from", "2026-03-02", "--to", "2026-03-03"))

    assert [row["algorithm"] for row in scores] == ["default", "item-cf", "als", "trending"]
    assert list(scores[3].values()) == ["trending", "1.0000", "0.6309", "1"]
    trending = [row for row in table(out.read_text()) if row["algorithm"] == "trending"]
    assert [list(row.values())[1:] for row in trending] == [["2026-03-02", "ann", p] for p in "abd"]
    assert not User.objects.exists()


def test_a_days_rankings_ignore_later_events_and_beat_the_baselines(tmp_path):
    cut = MARCH_1 + 13 * DAY
    earlier = [row for row in news_log(range(14), 0) if row[3] < cut]
    rankings = []
    for seed in (1, 2):
        later = [row for row in news_log(range(11, 16 + seed), seed) if row[3] >= cut]
        log, out = write(tmp_path / "log.csv", later + earlier), tmp_path / "out.csv"
        days = ["--from", "2026-03-11", "--to", "2026-03-16"]
        scores = table(command("evaluate", "--events", log, *days, "--rankings", out))
        cases = {}
        for row in table(out.read_text()):
            cases.setdefault((row["algorithm"], row["day"], row["user"]), []).append(row["post"])
        rankings.append({case: posts for case, posts in cases.items() if case[1] <= "2026-03-14"})
        assert max(scores, key=lambda row: row["ndcg_at_10"])["algorithm"] == "default"

    # The 14th has other likes in each log, so other cases, but the same past.
    both = rankings[0].keys() & rankings[1].keys()
    assert {day for _, day, _ in both} == {f"2026-03-{day}" for day in range(11, 15)}
    assert all(
        rankings[0][case] == rankings[1][case] and len(rankings[0][case]) == 10 for case in both
    )


def test_the_sites_own_events_score_as_their_file_does(tmp_path):
    log = write(tmp_path / "log.csv", news_log(range(8), 0))
    from_file = table(command("evaluate", "--events", log))
    command("import_events", log, "--create-posts")
    assert table(command("evaluate"))[3] == from_file[3]


def test_events_with_no_times_cannot_be_replayed(tmp_path):
    with pytest.raises(CommandError, match="No event has a time"):
        command("evaluate", "--events", write(tmp_path / "log.csv", [("u", "p", "like", "")]))
