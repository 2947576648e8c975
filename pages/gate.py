"""What stands before every request, and knows which browser is whose."""

from collections.abc import Mapping
from hashlib import sha256

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from risros import access, sharing

_GUARDED = ("/download/", "/media/", "/_stcore/")
_FOR_SIGNING_IN = ("/static/", "/_stcore/health", "/_stcore/host-config", "/_stcore/stream")

_browsers: dict[bytes, str] = {}


def remember(cookies: Mapping[str, str], email: str) -> None:
    """Streamlit has checked these cookies. A request that has the same is from the same person."""
    if mark := _mark(cookies):
        _browsers[mark] = email


def _mark(cookies: Mapping[str, str]) -> bytes:
    own = sorted(item for item in cookies.items() if item[0].startswith("_streamlit_user"))
    return sha256(repr(own).encode()).digest() if own else b""


class Gate:
    """`st.login` covers pages only. This covers downloads, uploads and Streamlit's other routes."""

    def __init__(self, app: ASGIApp, signs_in: bool) -> None:
        self._app, self._signs_in = app, signs_in

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and (reason := self._objection(HTTPConnection(scope))):
            app = (
                PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose(1008)
            )
        await app(scope, receive, send)

    def _objection(self, request: HTTPConnection) -> str | None:
        path, state = request.scope["path"], request.scope.setdefault("state", {})
        if not self._signs_in:
            state["person"] = None
            local = request.client and sharing.is_local(request.client.host)
            return None if local else "Without sign-in, Risros answers only its own machine."
        state["person"] = _browsers.get(_mark(request.cookies), access.NOBODY)
        guarded = any(part in path for part in _GUARDED) and not path.startswith(_FOR_SIGNING_IN)
        return "Open Risros and sign in first." if guarded and not state["person"] else None
