"""Downloads that only the person who was offered them can fetch.

Streamlit's own are open to anyone with the address, and are held whole in memory.
"""

import secrets
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from core.errors import UserError
from core.projects import Project, Role
from risros import access
from risros.api.sending import sent

Write = Callable[[BinaryIO], object]


@dataclass
class _Offer:
    person: access.Person
    name: str
    write: Write
    ticket: str = field(default_factory=secrets.token_urlsafe)


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()
"""Each lasts as long as its session."""


def button(label: str, name: str, write: Write, primary: bool = False) -> None:
    """`write` is called at the click, with the person's rights as they are then."""
    offer = st.session_state.setdefault(f"download-{name}", _Offer(access.person(), name, write))
    offer.write, _offers[offer.ticket] = write, offer
    kind: Any = "primary" if primary else "secondary"
    st.link_button(label, f"/download/{offer.ticket}", icon=":material/download:", type=kind)


def prepared[Result](project: Project, name: str, write: Callable[[BinaryIO], Result]) -> Result:
    """Write a slow file now, while the page can show progress, and then offer it."""
    folder = TemporaryDirectory(prefix="risros-")
    with st.spinner("Writing", show_time=True), Path(folder.name, "file").open("wb") as file:
        result = write(file)

    def copy(out: BinaryIO) -> None:
        """The folder lasts as long as this does."""
        access.require(project, Role.VIEWER)
        with Path(folder.name, "file").open("rb") as file:
            shutil.copyfileobj(file, out)

    button("Download", name, copy, primary=True)
    return result


def serve(request: Request) -> Response:
    offer = _offers.get(request.path_params["ticket"])
    if not offer or offer.person != request.state.person:
        return PlainTextResponse("This link is old or someone else's. Reload the page.", 404)
    try:
        with access.acting_as(offer.person):
            _, response = sent(offer.write)
    except UserError as error:
        return PlainTextResponse(str(error), 400, {"X-Content-Type-Options": "nosniff"})
    response.headers["Content-Disposition"] = f"attachment; filename*=utf-8''{quote(offer.name)}"
    return response
