"""The filter bar. Its choices follow the user from page to page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from core import searching
from core.filters import STATES, Filter
from core.projects import Project
from core.spans import Polarity
from pages.widgets.text import counted, plain
from risros import browsing, caches, importing


def current(project: Project) -> Filter:
    chosen: Filter = st.session_state.get(f"filter-{project.key}", Filter())
    return chosen


def choose(project: Project, chosen: Filter) -> None:
    """Set the filter from outside its widgets, which start afresh from it."""
    st.session_state[f"filter-{project.key}"] = chosen
    st.session_state["filter-round"] = st.session_state.get("filter-round", 0) + 1


@caches.kept(64)
def _cached(look_up: Callable[..., Any], project: Project, imports: object, *arguments: Any) -> Any:
    return look_up(project, *arguments)


class _Bar:
    def __init__(self, project: Project) -> None:
        self.project, self.old = project, current(project)
        self._stamp = tuple(batch.id for batch in importing.imports(project))

    def key(self, name: str) -> str:
        return f"filter-{self.project.key}-{st.session_state.get('filter-round', 0)}-{name}"

    def seeded(self, name: str, value: object) -> str:
        """The widget's key, holding the remembered choice if the widget is new on this page."""
        st.session_state.setdefault(self.key(name), value)
        return self.key(name)

    def lookup(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return _cached(function, self.project, self._stamp, *arguments)

    def many(
        self,
        label: str,
        options: Sequence[Any],
        old: Sequence[Any],
        show: Callable[[Any], str] = str,
    ) -> tuple[Any, ...]:
        every = list(dict.fromkeys([*options, *old]))
        key = self.seeded(label, list(old))
        return tuple(
            st.multiselect(plain(label), every, key=key, format_func=show, placeholder="Any")
        )

    def between(self, label: str, whole: tuple[Any, Any] | None, old: Any, **options: Any) -> Any:
        if not whole or whole[0] == whole[1]:
            return None
        # A range that was everything stays everything when an import widens it.
        picked = st.slider(label, *whole, old or whole, key=self.key(f"{label}{whole}"), **options)
        return None if picked == whole else picked


def bar(project: Project) -> Filter:
    widgets = _Bar(project)
    old = widgets.old
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            key=widgets.seeded("search", old.search),
            placeholder="Search the reviews",
            icon=":material/search:",
            label_visibility="collapsed",
            max_chars=searching.LONGEST,
        )
        polarities = st.pills(
            "Polarity",
            list(Polarity),
            key=widgets.seeded("polarity", list(old.polarities)),
            selection_mode="multi",
            format_func=str.title,
            label_visibility="collapsed",
        )
        more = st.toggle("More filters", key=widgets.seeded("more", _has_more(old)))
        clear = st.empty()
    chosen = replace(old, search=search.strip(), polarities=tuple(polarities))
    if more:
        with st.container(border=True):
            chosen = _more(widgets, chosen)
    st.session_state[f"filter-{project.key}"] = chosen
    if chosen != Filter():
        clear.button(
            "Clear filters", icon=":material/close:", on_click=choose, args=(project, Filter())
        )
    if chosen.sentences:
        st.caption(f"Narrowed to {counted(len(chosen.sentences), 'chosen sentence')}.")
    return chosen


def _has_more(chosen: Filter) -> bool:
    return replace(chosen, search="", polarities=(), sentences=()) != Filter()


def _more(widgets: _Bar, chosen: Filter) -> Filter:
    facets = widgets.lookup(browsing.facets)
    left, middle, right = st.columns(3, gap="medium")
    with left:
        terms = widgets.many("Target", list(browsing.terms(widgets.project)), chosen.terms)
        confidence = widgets.between("Confidence", (0.0, 1.0), chosen.confidence, step=0.05)
    with middle:
        states = widgets.many("Status", STATES, chosen.states, str.title)
        labels = widgets.many("Sentence label", widgets.project.preferences.labels, chosen.labels)
        ratings = widgets.between("Rating", facets.ratings, chosen.ratings, step=0.5, format="%g")
    with right:
        languages = widgets.many("Language", facets.languages, chosen.languages)
        days = widgets.between(
            "Date", _days(facets.dates), _days(chosen.dates), format="YYYY-MM-DD"
        )
    columns, old_columns = [], dict(chosen.columns)
    if facets.columns:
        with left:
            names = widgets.many("Columns of the file", facets.columns, list(old_columns))
        for position, name in enumerate(names):
            with (middle, right)[position % 2]:
                options = list(widgets.lookup(browsing.values_of, name))
                if values := widgets.many(f"{name} is", options, old_columns.get(name, ())):
                    columns.append((name, values))
    return replace(
        chosen,
        terms=terms,
        confidence=confidence,
        states=states,
        labels=labels,
        ratings=ratings,
        languages=languages,
        dates=days and (days[0].isoformat(), days[1].isoformat()),
        columns=tuple(columns),
    )


def _days(dates: tuple[str, str] | None) -> tuple[date, date] | None:
    return dates and (date.fromisoformat(dates[0]), date.fromisoformat(dates[1]))
