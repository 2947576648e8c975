"""Putting the insights into a report."""

from collections.abc import Iterator
from typing import BinaryIO

import pandas as pd

from core.errors import UserError
from core.filters import Filter
from core.insights import charts, report, stars, trends
from core.insights.report import Section
from core.progress import Report
from core.projects import Project
from risros import access, importing, insights, refreshing, topics
from risros.cluster import Cluster
from risros.insights import Analysis

EXPLANATIONS = {
    "Overview": "Each review counts once for a topic. Net sentiment is praise minus criticism as a "
    "share of the reviews that mention it, with a 95% interval from low to high.",
    "Why": "The words and phrases that most mark a topic's criticism off from its praise.",
    "Sentences": "Each sentence as a whole. An opinion with no target, such as “Never again!”, "
    "is in no topic and shows only here.",
    "Trends": "How many reviews mention each topic, and their net sentiment where five or more do.",
    "What changed": "The share of reviews that praise or criticise a topic, before {0} and from "
    "then on. Only differences too large for chance are listed, allowing for the number tested.",
    "Compare": "Grey cells have fewer than 10 reviews that mention the topic.",
    "What costs stars": "How much higher or lower reviews with each opinion are rated, the other "
    "opinions being equal, with 95% intervals. This is association: it does not show cause.",
}
NEEDS = {
    "Trends": "Trends need a column of dates. Choose one when you load the file.",
    "What costs stars": "This needs a column of ratings, and opinions in 10 reviews or more.",
}


@access.viewers
def bring_up_to_date(project: Project, progress: Report, cluster: Cluster | None = None) -> None:
    refreshing.predict_project(project, progress, cluster)
    topics.group(project, progress)


@access.viewers
def write(project: Project, chosen: Filter, out: BinaryIO, *, workbook: bool) -> None:
    analysis = insights.analyse(project, chosen)
    if analysis.findings.topics.empty:
        raise UserError(
            f"{project.name} has no targets to report on. Load reviews, or annotate some."
        )
    sections = list(_sections(analysis))
    if workbook:
        report.write_xlsx(sections, out)
    else:
        summary = analysis.basis + " A filter narrows the reviews." * (chosen != Filter())
        report.write_html(f"{project.name}: praise and criticism", summary, sections, out)


@access.viewers
def grouping_columns(project: Project) -> list[str]:
    return list(
        dict.fromkeys(name for batch in importing.imports(project) for name in batch.groups)
    )


def _section(title: str, table: pd.DataFrame, *figures: object, **rest: object) -> Section:
    return Section(title, EXPLANATIONS[title], table, figures if len(table) else (), **rest)  # type: ignore[arg-type]


def _sections(analysis: Analysis) -> Iterator[Section]:
    findings = analysis.findings
    quotes = {
        f"{topic}, {opinion}": insights.quotes(analysis, topic, opinion)
        for opinion in insights.POLARITY
        for topic in findings.top(4, opinion)
    }
    bars = charts.overview(insights.extremes(analysis))
    yield _section("Overview", findings.topics, bars, quotes=quotes, rows_shown=15)

    reasons = {topic: insights.why(analysis, topic) for topic in findings.top(4)}
    figures = [charts.phrases(t).properties(title=[name]) for name, t in reasons.items() if len(t)]
    yield _section("Why", pd.concat(reasons, names=["topic"]).reset_index(0), *figures)

    labels = insights.sentence_labels(analysis)
    said = {
        f"{o.title()} with no target": insights.untargeted(analysis, o) for o in insights.POLARITY
    }
    yield _section("Sentences", labels, charts.sentence_labels(labels), quotes=said)

    if findings.reviews["date"].nunique() > 1:
        table = trends.over_time(findings, findings.top(5))
        yield _section("Trends", table, *(charts.over_time(table, m) for m in ("reviews", "net")))
        split = trends.midpoint(findings)
        found = trends.changes(findings, split)
        text = EXPLANATIONS["What changed"].format(split.date()) + " There are none." * found.empty
        yield Section("What changed", text, found, rows_shown=30)
    else:
        yield Section("Trends", NEEDS["Trends"])

    names = findings.top(10)
    columns: list[str | None] = [*grouping_columns(analysis.project)[:3], None]
    tables = {column or "language": insights.compare(analysis, column, names) for column in columns}
    if tables := {name: t for name, t in tables.items() if t["group"].nunique() > 1}:
        maps = [
            charts.heat_map(t, names, "net").properties(title=[f"Net sentiment by {n}"])
            for n, t in tables.items()
        ]
        yield _section("Compare", pd.concat(tables, names=["column"]).reset_index(0), *maps)

    effects = stars.effects(findings)
    if len(effects):
        yield _section("What costs stars", effects, charts.stars(effects))
    else:
        yield Section("What costs stars", NEEDS["What costs stars"])
