"""Topics over time, and what changed between two periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.insights.overview import FEW, Findings, tally

FALSE_DISCOVERIES = 0.05


def over_time(findings: Findings, topics: Sequence[str]) -> pd.DataFrame:
    """The tally of each topic in each `period`, which lasts `until` a day inclusive."""
    dates = findings.reviews["date"].dropna()
    days = (dates.max() - dates.min()).days
    # As fine as the data can fill.
    wanted = min(max(len(dates) // 60, 4), 30)
    lengths = {"D": 1, "W": 7, "M": 30.5, "Q": 91.5}
    unit = next((unit for unit, length in lengths.items() if days / length <= wanted), "Y")
    opinions = findings.about(topics)
    periods = opinions["review"].map(dates).dt.to_period(unit)
    table = tally(opinions.assign(period=periods), ["topic", "period"])
    span = table["period"].dt
    return table.assign(
        period=span.start_time.dt.strftime("%Y-%m-%d"), until=span.end_time.dt.strftime("%Y-%m-%d")
    )


def midpoint(findings: Findings) -> pd.Timestamp:
    """The day that leaves half of the reviews before it."""
    return pd.Timestamp(findings.reviews["date"].median()).ceil("D")


def changes(findings: Findings, split: pd.Timestamp) -> pd.DataFrame:
    """Where the share of reviews that praise or criticise a topic differs from `split` onwards.

    Each share gets Fisher's exact test, and Benjamini-Hochberg holds false discoveries to 5%.
    """
    from scipy.stats import false_discovery_control, hypergeom

    later = findings.reviews["date"].dropna() >= split
    total, after = len(later), int(later.sum())
    opinions = findings.opinions[findings.opinions["review"].isin(later.index)]
    opinions = opinions.assign(later=opinions["review"].map(later))
    table = pd.concat(
        opinions[opinions[kind]]
        .groupby("topic", observed=True)["later"]
        .agg(reviews="size", hits="sum")
        .reset_index()
        .assign(opinion=kind)
        for kind in ("criticised", "praised")
    ).astype({"topic": str})
    table = table[(table["reviews"] >= FEW) & (0 < after < total)]
    chance = hypergeom(total, table["reviews"].to_numpy(int), after)
    hits = table["hits"].to_numpy(int)
    p = np.minimum(2 * np.minimum(chance.cdf(hits), chance.sf(hits - 1)), 1)
    table = table.assign(
        before=(table["reviews"] - hits) / max(total - after, 1),
        after=hits / max(after, 1),
        q=false_discovery_control(p) if len(p) else p,
    )
    found = table[table["q"] <= FALSE_DISCOVERIES].sort_values("q")
    return found[["topic", "opinion", "before", "after", "reviews", "q"]].reset_index(drop=True)
