"""Refusing a request without a token, or one too large, before its body is read."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.errors import UserError
from risros import access, tokens

UPLOAD_BYTES = 1_000_000_000
BODY_BYTES = 2_000_000
"""For any request but an import."""


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        route, headers = (
            scope["path"].removeprefix(scope.get("root_path", "")),
            Headers(scope=scope),
        )
        limit = room = UPLOAD_BYTES if route == "/import" else BODY_BYTES
        too_large = HTTPException(413, f"The body is over {limit // 10**6:,} MB. Send it in parts.")

        async def limited() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise too_large
            return message

        try:
            if route != "/openapi.json":
                scope["state"] = {**scope.get("state", {}), "token": await _token(headers)}
            if (stated := headers.get("content-length", "")).isdigit() and int(stated) > limit:
                raise too_large
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, send)
        with access.acting_as(None):  # Tokens are the operator's, and each route checks its scope.
            await self._app(scope, limited, send)


async def _token(headers: Headers) -> tokens.Token:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    try:
        token = await run_in_threadpool(tokens.find, secret.strip())
    except UserError:
        raise HTTPException(503, "The database cannot be reached. Try again later.") from None
    if scheme.lower() != "bearer" or not token:
        cure = "Send 'Authorization: Bearer TOKEN'. Make a token with: risros tokens --create NAME"
        raise HTTPException(401, cure, {"WWW-Authenticate": "Bearer"})
    return token
