"""The web entry: `streamlit run streamlit_app.py`."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Mount, Route

from core.errors import UserError
from pages import shell, signing_in
from pages.gate import Gate
from pages.widgets import downloads
from risros import access, sharing
from risros.api.routes import app as api
from risros.supervisor import worker_running

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

try:
    sharing.check_address(st.get_option("server.address"))
    sign_in = sharing.sign_in()
except UserError as error:
    sys.exit(f"Error: {error}")
if sign_in:
    access.identify = signing_in.person


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    with worker_running():
        yield


def main() -> None:
    shell.show()


# A callable, since with a script a deep link to a cold server would bypass the shell. Streamlit
# checks the Host of its WebSocket only, so the middleware covers downloads, uploads and the API.
app = st.App(
    main,
    lifespan=lifespan,
    secrets={"auth": {**sign_in.for_streamlit()}} if sign_in else None,
    routes=[Mount("/api", api), Route("/download/{ticket}", downloads.serve)],
    middleware=[
        Middleware(TrustedHostMiddleware, st.get_option("server.allowedHosts") or ["*"]),
        Middleware(Gate, signs_in=bool(sign_in)),
    ],
)
