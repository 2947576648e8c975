"""Paging through a project's reviews, and what there is to filter them by."""

from dataclasses import dataclass

from core.filters import Filter
from core.projects import Project
from core.reviews import Review
from db import batches, projects, reviews, sentences
from db.reviews import Facets
from db.scope import Scope
from db.sentences import Detail
from risros import access, home

PAGE = 15


@dataclass(frozen=True)
class Listed:
    id: int
    review: Review
    sentences: list[Detail]
    title: str | None
    """The column that holds its title."""
    groups: tuple[str, ...]
    """The columns worth showing beside it."""


@access.viewers
def count(project: Project, chosen: Filter) -> int:
    with home.read() as db:
        return reviews.count(db, Scope(db, project, chosen))


@access.viewers
def page_ids(project: Project, chosen: Filter, page: int) -> list[int]:
    """The reviews on a page, counted from 0."""
    with home.read() as db:
        return reviews.ids(db, Scope(db, project, chosen), page * PAGE, PAGE)


@access.viewers
def matching_sentences(project: Project, chosen: Filter, ids: list[int]) -> set[int]:
    with home.read() as db:
        return sentences.matching(db, Scope(db, project, chosen), ids)


@access.viewers
def listed(project: Project, ids: list[int]) -> list[Listed]:
    """These reviews as they stand now."""
    with home.read() as db:
        scope = Scope(db, project)
        bounds = reviews.sentence_bounds(db, ids)
        details = sentences.details(db, scope, [cut[0] for at in ids for cut in bounds[at]])
        loaded = reviews.load(db, scope, ids)
        imports = batches.every(db, project)
    title = next((batch.title for batch in imports if batch.title), None)
    groups = tuple(dict.fromkeys(name for batch in imports for name in batch.groups))[:3]
    return [
        Listed(at, review, [detail for detail in details if detail.review == at], title, groups)
        for at, review in loaded.items()
    ]


@access.viewers
def sentence_details(project: Project, ids: list[int]) -> list[Detail]:
    with home.read() as db:
        return sentences.details(db, Scope(db, project), ids)


@access.viewers
def changes(project: Project) -> int:
    """A number that goes up whenever what the project shows changes."""
    with home.read() as db:
        return projects.changes(db, project)


@access.viewers
def facets(project: Project) -> Facets:
    with home.read() as db:
        return reviews.facets(db, Scope(db, project))


@access.viewers
def values_of(project: Project, column: str, limit: int = 500) -> dict[str, int]:
    with home.read() as db:
        return reviews.commonest_values(db, Scope(db, project), column, limit)


@access.viewers
def terms(project: Project, limit: int = 500) -> dict[str, int]:
    with home.read() as db:
        return reviews.commonest_terms(db, Scope(db, project), limit)


@access.viewers
def columns(project: Project) -> list[str]:
    with home.read() as db:
        return Scope(db, project).columns
