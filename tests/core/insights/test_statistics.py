import numpy as np
import pandas as pd
import pytest

from core.insights import overview, phrases, stars, trends
from core.insights.overview import Findings


def findings(rows, **reviews):
    mentions = pd.DataFrame(rows, columns=["review", "topic", "polarity"])
    return Findings(mentions.astype({"topic": "category"}), pd.DataFrame(reviews))


def simulated(seed, count=3000, shift=0.0):
    """Thirty topics. Criticism of t0 costs 1.5 stars, and rises by `shift` halfway."""
    rng = np.random.default_rng(seed)
    chances = np.full((count, 30), 0.05)
    chances[count // 2 :, 0] += shift
    draws = rng.random((count, 30))
    sides = {"negative": draws < chances, "positive": draws > 0.95}
    rows = [(r, f"t{t}", name) for name, side in sides.items() for r, t in np.argwhere(side)]
    rating = 3 - 1.5 * sides["negative"][:, 0] + 0.5 * sides["positive"][:, 1]
    days = pd.date_range("2020-01-01", periods=count)
    return findings(rows, date=days, rating=rating + rng.normal(0, 0.7, count))


def test_a_review_counts_once_and_three_never_outrank_three_hundred():
    rows = [(n, "seat", "negative" if n < 240 else "positive") for n in range(300)]
    rows += [(n, "tea", "negative") for n in range(3)] * 200
    found = findings(rows, rating=range(300))
    seat, tea = found.topics.itertuples()
    assert found.top(2, "criticised") == ["seat", "tea"]
    assert (tea.reviews, tea.net, seat.net) == (3, -1, pytest.approx(-0.6))
    assert seat.high < -0.5 and tea.high > -0.2


def test_a_planted_shift_is_found():
    found = simulated(0, shift=0.08)
    [change] = trends.changes(found, trends.midpoint(found)).itertuples()
    assert (change.topic, change.opinion) == ("t0", "criticised")
    assert change.after - change.before == pytest.approx(0.08, abs=0.03)


def test_shuffled_dates_find_next_to_nothing():
    real, alarms = simulated(0, shift=0.08), 0
    for seed in range(20):
        dates = real.reviews["date"].sample(frac=1, random_state=seed).to_numpy()
        shuffled = Findings(real.mentions, real.reviews.assign(date=dates))
        alarms += len(trends.changes(shuffled, trends.midpoint(shuffled)))
    assert alarms <= 2


def test_periods_add_up_to_the_whole():
    found = simulated(1)
    table = trends.over_time(found, ["t3"])
    assert table["reviews"].sum() == found.topics.set_index("topic").loc["t3", "reviews"]
    assert (table["period"].iloc[0], table["until"].iloc[0]) == ("2020-01-01", "2020-12-31")


def test_planted_effects_on_the_rating_are_recovered():
    effects = stars.effects(simulated(2), most=30).set_index(["topic", "opinion"])
    truth = pd.Series(0.0, effects.index)
    truth["t0", "criticised"], truth["t1", "praised"] = -1.5, 0.5
    assert (effects["effect"] - truth).abs().max() < 0.2
    assert truth.between(effects["low"], effects["high"]).mean() > 0.88


def test_comparing_gives_rates_and_marks_small_cells():
    rows = [(n, "seat", "negative") for n in (*range(20), 100, 101)]
    groups = pd.Series(["big"] * 100 + ["small"] * 4)
    table = overview.compare(findings(rows, rating=range(104)), groups, ["seat"], 5)
    assert table[["group", "share", "enough"]].to_numpy().tolist() == [
        ["big", 0.2, True],
        ["small", 0.5, False],
    ]


def test_phrases_mark_the_two_sides_off():
    bad = ["The seat was far too narrow today.", "A seat too narrow, today"] * 10
    table = phrases.distinctive(bad, ["The seat was comfy today."] * 20, ["seat"])
    by_side = table.groupby("opinion")["phrase"].agg(" | ".join)
    assert by_side["criticised"].startswith("too narrow") and "comfy" in by_side["praised"]
    assert "today" not in list(table["phrase"])
