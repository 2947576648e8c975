"""How praise and criticism of each topic go with the rating."""

import numpy as np
import pandas as pd

from core.insights.overview import FEW, Findings, Z

_COLUMNS = ["topic", "opinion", "reviews", "effect", "low", "high"]


def effects(findings: Findings, most: int = 20) -> pd.DataFrame:
    """The rating's difference that goes with each opinion, the other opinions being equal.

    One linear regression over reviews, with 95% intervals from robust (HC3) standard errors.
    """
    ratings = findings.reviews["rating"].dropna()
    opinions = findings.about(findings.top(most))
    opinions = opinions[opinions["review"].isin(ratings.index)]
    holders = {
        (str(topic), kind): reviews
        for kind in ("criticised", "praised")
        for topic, reviews in opinions[opinions[kind]].groupby("topic", observed=True)["review"]
        if FEW <= len(reviews) <= len(ratings) - FEW
    }
    # Ten reviews for each term of the regression, the commonest opinions first.
    terms = sorted(holders, key=lambda term: -len(holders[term]))[: len(ratings) // FEW]
    if not terms:
        return pd.DataFrame(columns=_COLUMNS)
    x = np.zeros((len(ratings), len(terms) + 1))
    x[:, -1] = 1
    for column, term in enumerate(terms):
        x[ratings.index.get_indexer(holders[term]), column] = 1
    gram = x.T @ x
    inverse = np.linalg.pinv(gram, hermitian=True)
    weights = x @ inverse
    effect = weights.T @ ratings.to_numpy()
    leverage = np.minimum((weights * x).sum(1), 0.999)
    residuals = (ratings.to_numpy() - x @ effect) / (1 - leverage)
    half = Z * np.sqrt(residuals**2 @ weights**2)
    # Opinions that always come together cannot be told apart.
    separable = np.isclose(np.diag(inverse @ gram), 1)
    rows = [
        (*term, len(holders[term]), effect[at], effect[at] - half[at], effect[at] + half[at])
        for at, term in enumerate(terms)
        if separable[at]
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).sort_values("effect", ignore_index=True)
