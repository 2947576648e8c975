"""Answering with a file that is too large to hold in memory."""

from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from starlette.background import BackgroundTask
from starlette.responses import StreamingResponse

from risros.files import disk_errors


def sent[Result](write: Callable[[BinaryIO], Result]) -> tuple[Result, StreamingResponse]:
    """It is written to the end first, so that a failure is an error and not half a file."""
    with disk_errors(), ExitStack() as stack:
        result = write(out := stack.enter_context(TemporaryFile()))
        out.seek(0)
        return result, StreamingResponse(
            iter(lambda: out.read(1 << 20), b""),
            headers={"Cache-Control": "no-store"},
            media_type="application/octet-stream",
            background=BackgroundTask(stack.pop_all().close),
        )
