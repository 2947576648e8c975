"""The routes. Each calls the function that its page and its command call."""

from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from core import limits
from core.errors import UserError
from core.formats.options import Options, meanings
from core.projects import Project
from risros import models, predicting, projects
from risros.api.batching import Batcher
from risros.api.guard import Guard
from risros.api.sending import sent
from risros.files import disk_errors
from risros.tokens import Token

app = FastAPI(
    title="Risros",
    version="1",
    dependencies=[Depends(HTTPBearer())],
    docs_url=None,  # Both pages would load scripts from elsewhere.
    redoc_url=None,
)
app.add_middleware(Guard)
_BATCHER = Batcher()

Names = Annotated[list[str] | None, Query()]


@app.exception_handler(UserError)
def _mistake(request: Request, error: UserError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400)


@app.exception_handler(RequestValidationError)
def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """One sentence, as every other error is, and without the input echoed back."""
    first = error.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 422)


def _allowed(request: Request, project: str, *, writing: bool = False) -> None:
    token: Token = request.state.token
    if token.project not in (None, project.strip()):
        raise HTTPException(403, "This token is for another project. Use one for this project.")
    if writing and not token.writes:
        raise HTTPException(403, "This token may only read. Use one made without --read-only.")


def _project(request: Request, name: str, *, writing: bool = False) -> Project:
    _allowed(request, name, writing=writing)
    if found := projects.find(name):
        return found
    raise HTTPException(404, f"There is no project called {name}. Import a file to create it.")


class Texts(BaseModel, extra="forbid"):
    texts: list[Annotated[str, Field(max_length=limits.REVIEW_CHARACTERS)]] = Field(max_length=1000)


@app.post("/predict")
def predict(
    request: Request,
    body: Texts,
    project: str | None = None,
    model: Literal["xlm-r", "m-bert"] | None = None,
) -> list[dict[str, Any]]:
    """One object for each text, in order, as `risros predict` prints them."""
    from core.formats import native

    if project is not None and model:
        raise UserError("Give project or model, not both.")
    found = None if project is None else _project(request, project)
    name = models.model_of(found) if found else model or projects.default_model()
    reviews = predicting.segment_texts(body.texts)
    neutral = not found or found.preferences.neutral
    return list(map(native.predicted, _BATCHER.predict(reviews, name, neutral)))


@app.get("/projects")
def list_projects(request: Request) -> list[dict[str, Any]]:
    """The projects that the token may use, each with its counts, active version and jobs."""
    return [
        {"name": project.name, "version": project.version, **asdict(projects.summary(project))}
        | {
            "jobs": {
                kind: {"state": job.state, "progress": job.progress, "message": job.message}
                for kind, job in projects.current_jobs(project).items()
            }
        }
        for project in projects.every()
        if request.state.token.project in (None, project.name)
    ]


_A_FILE = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}


@app.post("/import", openapi_extra={"requestBody": _A_FILE})
async def import_(
    request: Request,
    project: str,
    name: Annotated[str, Query(description="The file's name.", max_length=200)] = "upload",
    text: str | None = None,
    title: str | None = None,
    date: str | None = None,
    rating: str | None = None,
    keep: Names = None,
    drop: Names = None,
    sheet: str | None = None,
    day_first: bool | None = None,
    label: Names = None,
    empty_is_reviewed: bool = False,
    test: bool = False,
) -> dict[str, Any]:
    """Load the file in the body, with the options of `risros import`. It is all or nothing."""
    from risros.apart import import_file

    _allowed(request, project, writing=True)
    options = Options(
        text, title, date, rating, (*(keep or ()),), (*(drop or ()),), sheet, day_first
    )
    options = replace(options, labels=meanings(label or ()), empty_is_reviewed=empty_is_reviewed)
    with disk_errors(), TemporaryDirectory(prefix="risros-") as scratch:
        with (path := Path(scratch, "upload")).open("wb") as file:
            async for block in request.stream():
                file.write(block)
        done = await run_in_threadpool(import_file, path, project, options, name=name, as_test=test)
    return {"added": done.added, "labelled": done.labelled, "notes": done.notes.lines()}


@app.get("/export", response_class=StreamingResponse, responses={200: _A_FILE})
def export(
    request: Request, project: str, form: Annotated[str, Query(alias="format")] = "jsonl"
) -> StreamingResponse:
    """What `risros export` writes. The header Risros-Notes says what the file lacks."""
    from risros import exporting

    found = _project(request, project)
    notes, response = sent(lambda out: exporting.export(found, form, out))
    lacks = "; ".join(f"{count} x {reason}" for reason, count in notes.counts.items())
    response.headers["Risros-Notes"] = lacks.encode("ascii", "replace").decode()
    return response


@app.post("/train", status_code=202)
def train(request: Request, project: str) -> dict[str, str]:
    """Start retraining as the active version was trained. /projects tells how it goes."""
    projects.start_job(_project(request, project, writing=True), "train")
    return {"state": "queued"}
