"""The editor over a queue of sentences."""

import time
from dataclasses import dataclass, field

import streamlit as st

from core.filters import Filter
from core.projects import Project
from pages import navigation
from pages.widgets import editor, payload
from pages.widgets.payload import Payload
from risros import browsing, lexicons, projects, queueing

_RENEW_AFTER = 20
"""Seconds after which the queue is read again though nothing seems to have changed."""


@dataclass
class _Sitting:
    """One person's time in one queue."""

    identity: object
    began: float = field(default_factory=time.time)
    state: object = None
    data: Payload = field(default_factory=dict)


def show(project: Project, queue: str, finished: str, chosen: Filter | None = None) -> None:
    """Call it from a fragment that reruns, so that it takes up each new version."""
    widget = editor.Editor(project, "queue")
    author = navigation.author()
    identity = (project.key, author, queue, chosen, project.preferences.blind)
    sitting = st.session_state.get("sitting")
    if not sitting or sitting.identity != identity:
        sitting = st.session_state["sitting"] = _Sitting(identity)
    jobs = {kind: job.state for kind, job in projects.current_jobs(project).items()}
    state = (browsing.changes(project), jobs, time.time() // _RENEW_AFTER)
    if state != sitting.state:
        sitting.state, sitting.data = (
            state,
            _upcoming(project, author, queue, chosen, sitting.began),
        )
    origin = "editor" if queue not in queueing.SECOND_LOOKS else "browse"
    widget.show(
        "queue",
        **sitting.data,
        session=repr(identity),
        author=author,
        origin="adjudication" if queue == "disputed" else origin,
        finished=finished,
    )


def _upcoming(
    project: Project, author: str, queue: str, chosen: Filter | None, since: float
) -> Payload:
    coming = queueing.upcoming(project, author, queue, chosen, since)
    queueing.hold(project, author, "annotate", [detail.id for detail in coming.sentences])
    first_look = queue not in queueing.SECOND_LOOKS
    lexicon = lexicons.matcher(project)
    items, earlier = (
        [
            payload.sentence(
                d, lexicon, only_of=author if first_look else None, blind=project.preferences.blind
            )
            | payload.in_context(d)
            | {"drawn": d.id in coming.drawn}
            for d in details
        ]
        for details in (coming.sentences, coming.earlier if first_look else ())
    )
    return {"items": items, "earlier": earlier, "waiting": coming.waiting}
