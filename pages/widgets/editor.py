"""The editor: one widget for Annotate, Browse and adjudication.

The script in `web/` keeps every action in an outbox in the browser and sends it again until its key
comes back as received, so that no reload, closed tab or restart loses one.
"""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import UserError
from core.projects import Project, Role
from core.reviews import Status
from core.spans import Polarity, Target
from pages.widgets import payload
from pages.widgets.payload import Payload
from risros import access, annotating, browsing, lexicons, recutting
from risros.annotating import Answer

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("dom", "spans", "outbox", "actions", "editor", "queue", "list", "main")
_SCRIPT = "\n".join((_WEB / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
_STYLE = (_WEB / "editor.css").read_text(encoding="utf-8")


def _component(**arguments: Any) -> Any:
    """Registered at each use, since this module is imported before the server has a registry."""
    return st.components.v2.component("risros_editor", js=_SCRIPT, css=_STYLE)(**arguments)


class Editor:
    """Create it before reading what to show: that is when it saves what the browser sent."""

    def __init__(self, project: Project, name: str) -> None:
        self._project, self._key = project, f"editor-{name}-{project.key}"
        sent = (st.session_state.get(self._key) or {}).get("outbox") or {}
        messages = sent.get("messages", [])
        known = st.session_state.get(f"{self._key}-received", {})
        self._received: dict[str, Payload] = {
            m["key"]: known[m["key"]] for m in messages if m["key"] in known
        }
        new = [message for message in messages if message["key"] not in known]
        self.saved_something = bool(new)
        self._receive(new)
        st.session_state[f"{self._key}-received"] = self._received

    def show(self, mode: str, **data: Any) -> tuple[str, int] | None:
        """Returns what the user asked to open, if anything: a sentence's history, say."""
        data |= {"mode": mode, "received": self._received}
        if (role := access.role_in(self._project)) and role.includes(Role.ANNOTATOR):
            # People who share a browser each have an outbox of their own.
            data["project"] = "/".join(filter(None, (self._project.key, access.person())))
        data |= {"deletes": role is Role.OWNER}
        data |= {"neutral": self._project.preferences.neutral}
        data |= {"labels": self._project.preferences.labels}
        callbacks: dict[str, Any] = {"on_outbox_change": _nothing, "on_request_change": _nothing}
        request = _component(key=self._key, data=data, **callbacks).request
        return (request["kind"], int(request["id"])) if request else None

    def _receive(self, messages: list[Payload]) -> None:
        """In the order given, with each run of answers in one transaction."""
        for kind, run in groupby(messages, lambda message: message["kind"]):
            if kind == "answer":
                answers = [_answer(message) for message in run]
                refused = annotating.save(self._project, answers)
                self._received |= {a.key: {"error": refused.get(a.key)} for a in answers}
                continue
            for message in run:
                try:
                    self._received[message["key"]] = _ACTIONS[kind](self._project, message)
                except UserError as error:
                    self._received[message["key"]] = {"error": str(error)}


def _answer(message: Payload) -> Answer:
    return Answer(
        str(message["key"]),
        int(message["sentence"]),
        str(message["author"]),
        Status(message["status"]),
        tuple(
            Target(int(start), int(end), Polarity(name)) for start, end, name in message["targets"]
        ),
        str(message["origin"]),
        float(message["at"]) / 1000,
        bool(message.get("drawn")),
        message.get("unchanged"),
        message.get("label"),
    )


def _flag(project: Project, message: Payload) -> Payload:
    annotating.flag(project, message["sentence"], message["author"], message["note"])
    return {}


def _recut(project: Project, message: Payload) -> Payload:
    if message["kind"] == "merge":
        new = recutting.merge(project, message["sentence"])
    else:
        new = recutting.split(project, message["sentence"], message["offset"])
    only_of = message["author"] if message["origin"] == "editor" else None
    parts = [
        payload.sentence(
            detail, lexicons.matcher(project), only_of=only_of, blind=project.preferences.blind
        )
        | payload.in_context(detail)
        for detail in browsing.sentence_details(project, new)
    ]
    return {"sentences": parts}


_ACTIONS: dict[str, Callable[[Project, Payload], Payload]] = {
    "flag": _flag,
    "merge": _recut,
    "split": _recut,
}


def _nothing() -> None:
    pass


def deliver_leftovers(project: Project) -> None:
    """On a page without an editor, save whatever the last one had not yet had confirmed."""
    if access.may(project, Role.ANNOTATOR):
        Editor(project, "leftovers").show("hidden")


def highlighted(cards: list[Payload], key: str, legend: bool = True, paired: bool = False) -> None:
    """Reviews to look at, not to edit. `paired` sets them two abreast."""
    _component(key=key, data={"mode": "list", "cards": cards, "legend": legend, "paired": paired})
