"""What a project's reviews say, topic by topic, and the sentences behind it."""

from collections import defaultdict
from dataclasses import dataclass, replace

import pandas as pd

from core.filters import Filter
from core.insights import overview, phrases
from core.insights.overview import Findings
from core.insights.wording import bare
from core.projects import Project
from core.spans import Example, Polarity, shifted
from core.standing import standing
from db import insights, predictions, projects, sentences
from db.scope import Scope
from risros import access, caches, home, topics
from risros.projects import summary

POLARITY = {"criticised": Polarity.NEGATIVE, "praised": Polarity.POSITIVE}
TARGET_NAMES = {True: "with a target", False: "with no target"}
MOST_READ = 1_500
"""Sentences on each side from which a topic's phrases are taken."""


@dataclass(frozen=True)
class Analysis:
    project: Project
    chosen: Filter
    findings: Findings
    terms: dict[str, list[str]]
    """Each topic's terms."""
    ungrouped: int
    """Terms that stand as topics of their own until they are grouped."""
    complete: bool
    """False while some reviews are left out because they are not predicted yet."""
    older: int
    """Sentences whose predictions are an older version's."""

    @property
    def basis(self) -> str:
        """How much of it is predicted, and how much reviewed."""
        mentions = self.findings.mentions
        given = mentions["confidence"].isna().mean() if len(mentions) else 0
        return (
            f"Based on {len(mentions):,} targets in {len(self.findings.reviews):,} reviews: "
            f"{given:.0%} labelled by people, {1 - given:.0%} predicted by the model."
            + " Reviews not yet predicted are left out." * (not self.complete)
            + f" An older version predicted {self.older:,} of the project's sentences."
            * bool(self.older)
        )

    def behind(self, topic: str, opinion: str | None = None) -> Filter:
        """The filter that shows the sentences behind a figure."""
        allowed = self.chosen.terms
        terms = [term for term in self.terms.get(topic, [topic]) if not allowed or term in allowed]
        polarities = (POLARITY[opinion],) if opinion else self.chosen.polarities
        return replace(self.chosen, terms=tuple(terms), polarities=polarities)


@access.viewers
def analyse(project: Project, chosen: Filter | None = None) -> Analysis:
    with home.read() as db:
        return _analyse(project, chosen or Filter(), projects.changes(db, project))


@caches.kept(3)
def _analyse(project: Project, chosen: Filter, changes: int) -> Analysis:
    terms, ungrouped, complete = _terms(project, changes)
    with home.read() as db:
        counted = insights.review_table(db, Scope(db, project, chosen), only_predicted=not complete)
    # Filters on whole reviews need no new reading of the mentions, which are many.
    within = replace(chosen, columns=(), languages=(), dates=None, ratings=None)
    mentions = _with_topics(project, within, changes)
    mentions = mentions[mentions["review"].isin(counted.index)]
    return Analysis(
        project,
        chosen,
        Findings(mentions, counted),
        terms,
        ungrouped,
        complete,
        summary(project).older,
    )


@caches.kept(3)
def _with_topics(project: Project, chosen: Filter, changes: int) -> pd.DataFrame:
    with home.read() as db:
        mentions = insights.mention_table(db, Scope(db, project, chosen))
    terms, _, _ = _terms(project, changes)
    topic_of = {term: topic for topic, members in terms.items() for term in members}
    codes, wordings = pd.factorize(mentions.pop("term"))
    mentions["topic"] = pd.Categorical([topic_of.get(term) for term in wordings]).take(codes)
    return mentions[mentions["topic"].notna()]


@caches.kept(1)
def _terms(project: Project, changes: int) -> tuple[dict[str, list[str]], int, bool]:
    grouped, ungrouped = topics.every(project)
    terms: defaultdict[str, list[str]] = defaultdict(list)
    hidden = {topic.name for topic in grouped if topic.hidden}
    for topic in grouped:
        if not topic.hidden:
            terms[topic.name] += topic.terms
    for term in ungrouped:
        if (name := bare(term)) and name not in hidden:
            terms[name].append(term)
    counts = summary(project)
    with home.read() as db:
        complete = counts.predicted == counts.sentences or not predictions.missing(
            db, Scope(db, project)
        )
    return dict(terms), len(ungrouped), complete


def _examples(analysis: Analysis, mentions: pd.DataFrame) -> list[Example]:
    """Each mention's sentence, with that one target."""
    start_of = dict(zip(mentions["sentence"].tolist(), mentions["start"], strict=True))
    with home.read() as db:
        details = sentences.details(db, Scope(db, analysis.project), list(start_of))
    return [
        Example(d.text[d.start : d.end], shifted([target], -d.start))
        for d in details
        for target in standing(d.history).shown(d.predicted)
        if target.start == start_of[d.id]
    ]


def _mentions(analysis: Analysis, topic: str, opinion: str) -> pd.DataFrame:
    mentions = analysis.findings.mentions
    mentions = mentions[mentions["topic"] == topic]
    return mentions[mentions["polarity"] == POLARITY[opinion]]


def quotes(analysis: Analysis, topic: str, opinion: str, count: int = 2) -> list[Example]:
    """Of the surest mentions, those of a readable length."""
    surest = (
        _mentions(analysis, topic, opinion).fillna({"confidence": 1}).nlargest(25, "confidence")
    )
    distinct = {example.text: example for example in _examples(analysis, surest)}
    return sorted(distinct.values(), key=lambda example: abs(len(example.text) - 70))[:count]


def why(analysis: Analysis, topic: str) -> pd.DataFrame:
    sides = [_mentions(analysis, topic, opinion) for opinion in POLARITY]
    negative, positive = (
        [
            e.text
            for e in _examples(analysis, side.sample(min(len(side), MOST_READ), random_state=0))
        ]
        for side in sides
    )
    return phrases.distinctive(negative, positive, [topic, *analysis.terms.get(topic, [])[:2]])


def compare(
    analysis: Analysis, column: str | None, names: list[str], most: int = 20
) -> pd.DataFrame:
    """These topics against one of the file's columns, or with None, against the language."""
    with home.read() as db:
        groups = insights.column(db, Scope(db, analysis.project), column)
    return overview.compare(analysis.findings, groups, names, most)


def sentence_labels(analysis: Analysis) -> pd.DataFrame:
    """How many sentences have each label, with a target and with none."""
    with home.read() as db:
        counts = insights.label_counts(db, Scope(db, analysis.project, analysis.chosen))
    order = {label: at for at, label in enumerate(analysis.project.preferences.labels)}
    counts = counts.sort_values("label", key=lambda labels: labels.map(order))
    return counts.assign(target=counts.pop("targeted").map(TARGET_NAMES))


def untargeted(analysis: Analysis, opinion: str, count: int = 4) -> list[Example]:
    """The surest sentences that praise or criticise without naming a target."""
    chosen = replace(analysis.chosen, labels=(POLARITY[opinion],), targeted=False)
    with home.read() as db:
        scope = Scope(db, analysis.project, chosen)
        details = sentences.details(db, scope, insights.surest(db, scope, 10 * count))
    texts = dict.fromkeys(detail.text[detail.start : detail.end] for detail in details)
    return [Example(text, label=POLARITY[opinion]) for text in texts][:count]


def extremes(analysis: Analysis, count: int = 8) -> pd.DataFrame:
    """The most criticised topics, then the most praised, by their numbers of reviews."""
    findings = analysis.findings
    worst, best = findings.top(count, "criticised"), findings.top(count, "praised")
    names = list(dict.fromkeys([*worst, *reversed(best)]))
    return findings.topics.set_index("topic").loc[names].reset_index()
