"""Counting praise and criticism. The review is the unit, however often it repeats itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

Z = 1.96
FEW = 10
"""With fewer reviews than this, a rate is not shown."""


@dataclass(frozen=True, eq=False)
class Findings:
    mentions: pd.DataFrame
    """`review`, `sentence`, `start`, `topic`, `polarity`, and `confidence` (NaN for a person's)."""
    reviews: pd.DataFrame
    """`date` and `rating` by review id, for those without mentions too."""

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """For each `review` and `topic` in it: whether it was `praised` and `criticised`."""
        polarity = self.mentions["polarity"]
        flags = self.mentions[["review", "topic"]].assign(
            praised=polarity == "positive", criticised=polarity == "negative"
        )
        return flags.groupby(["review", "topic"], observed=True, sort=False).max().reset_index()

    @cached_property
    def topics(self) -> pd.DataFrame:
        """The tally of each topic, the most discussed first."""
        table = tally(self.opinions, ["topic"])
        order = (table["praised"] + table["criticised"]).sort_values(ascending=False, kind="stable")
        return table.loc[order.index].reset_index(drop=True)

    def about(self, topics: Sequence[str]) -> pd.DataFrame:
        return self.opinions[self.opinions["topic"].isin(topics)]

    def top(self, count: int, by: str | None = None) -> list[str]:
        """The most discussed topics, or the most `praised` or `criticised`."""
        table = self.topics[self.topics[by] > 0].nlargest(count, by) if by else self.topics
        return list(table["topic"][:count])


def tally(opinions: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Reviews that mention, praise and criticise, and net sentiment with a 95% interval.

    Net sentiment is praise minus criticism as a share of the reviews. The interval is Wilson's, as
    if each review were one or the other, which errs on the wide side.
    """
    table = opinions.groupby(by, observed=True).agg(
        reviews=("review", "size"), praised=("praised", "sum"), criticised=("criticised", "sum")
    )
    count = table["reviews"]
    net = (table["praised"] - table["criticised"]) / count
    centre = net / (1 + Z**2 / count)
    half = Z * np.sqrt((1 - net**2) / count + (Z / count) ** 2) / (1 + Z**2 / count)
    table = table.assign(net=net, low=centre - half, high=centre + half).reset_index()
    return table.astype({"topic": str})


def compare(
    findings: Findings, groups: pd.Series, topics: Sequence[str], most: int
) -> pd.DataFrame:
    """The tally of each topic in each of the `most` largest groups. `groups` is by review id."""
    groups = groups[groups.index.isin(findings.reviews.index) & groups.notna() & (groups != "")]
    sizes = groups.value_counts()[:most]
    opinions = findings.about(topics)
    opinions = opinions.assign(group=opinions["review"].map(groups[groups.isin(sizes.index)]))
    table = tally(opinions, ["topic", "group"])
    size = table["group"].map(sizes)
    return table.assign(size=size, share=table["criticised"] / size, enough=table["reviews"] >= FEW)
