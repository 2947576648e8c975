import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from risros import predicting, projects, tokens
from risros.api import guard
from risros.api.batching import Batcher
from risros.api.routes import app
from tests import tiny
from tests.helpers import eventually, exported, jsonl, targets_of, work


def client(secret):
    headers = {"Authorization": f"Bearer {secret}"}
    return TestClient(
        Starlette(routes=[Mount("/api", app)]), "http://localhost/api", headers=headers
    )


@pytest.fixture
def api(tiny_models):
    return client(tokens.create("test", None, writes=True))


def test_import_train_predict_and_export(api):
    added = api.post("/import?project=a/b&name=x.jsonl", content=jsonl(tiny.examples(30))).json()
    assert (added["added"], added["labelled"]) == (30, 30)
    assert api.post("/train?project=a/b").status_code == 202
    work()
    [project] = api.get("/projects").json()
    assert (project["version"], project["jobs"]["train"]["state"]) == (1, "done")
    texts = ["The room was awful.", " ", "We came. The bed was great."]
    found = api.post("/predict?project=a/b", json={"texts": texts}).json()
    assert [line["text"] for line in found] == texts
    assert list(map(targets_of, found)) == [[("room", "negative")], [], [("bed", "positive")]]
    lines = api.get("/export?project=a/b").text.splitlines()
    assert list(map(json.loads, lines)) == exported(projects.named("a/b"))


def test_every_route_but_the_description_needs_a_live_token(api):
    paths = client("wrong").get("/openapi.json").json()["paths"]
    assert set(paths) == {"/predict", "/projects", "/import", "/export", "/train"}
    tokens.revoke("test")
    for path, methods in paths.items():
        for caller in (api, client("wrong")):
            assert caller.request(next(iter(methods)), f"{path}?project=a").status_code == 401


def test_a_token_keeps_to_its_project_and_its_rights(load):
    own, _ = load("Fine."), load("Secret.", project="other")
    reader, writer = (client(tokens.create(str(w), own, writes=w)) for w in (False, True))
    assert [project["name"] for project in reader.get("/projects").json()] == ["hotel"]
    assert reader.get("/export?project=hotel").status_code == 200
    for caller, name in ((reader, "hotel"), (writer, "other"), (writer, "new")):
        for route in ("import", "train"):
            assert caller.post(f"/{route}?project={name}", content="x").status_code == 403
    assert writer.get("/export?project=other").status_code == 403
    assert writer.post("/predict?project=other", json={"texts": []}).status_code == 403
    projects.delete(own)
    assert writer.get("/projects").status_code == 401


def test_bad_requests_are_told_why(api, monkeypatch, starter):
    monkeypatch.setattr(guard, "UPLOAD_BYTES", 100)
    for response, status, words in (
        (api.post("/predict", content=b" " * 2_000_001), 413, "over 2 MB"),
        (api.post("/import?project=a", content=iter([b"word " * 30])), 413, "in parts"),
        (api.post("/predict", json={"texts": [""] * 1001}), 422, "at most 1000"),
        (api.post(f"/predict?model={starter}", json={"texts": ["a"]}), 422, "'xlm-r' or"),
        (api.post("/import?project=a&name=a.csv", content=b""), 400, "a.csv is empty"),
        (api.get("/export?project=a"), 404, "no project called a"),
    ):
        assert response.status_code == status and words in response.json()["detail"]


def test_requests_that_wait_share_one_pass(starter, monkeypatch):
    passes, go, predicted, batcher = [], threading.Event(), predicting.predicted, Batcher()

    def held_up(reviews, *rest):
        passes.append(len(reviews))
        go.wait(60)
        return predicted(reviews, *rest)

    def ask(thing):
        text = f"The {thing} was great."
        [review] = batcher.predict(predicting.segment_texts([text]), str(starter), True)
        return review.text[review.targets[0].start : review.targets[0].end]

    monkeypatch.setattr(predicting, "predicted", held_up)
    with ThreadPoolExecutor(6) as pool:
        first = pool.submit(ask, "view")
        eventually(lambda: passes)
        others = pool.map(ask, tiny.THINGS[:5])
        eventually(lambda: len(batcher._waiting) == 5)
        go.set()
    assert [first.result(), *others] == ["view", *tiny.THINGS[:5]] and passes == [1, 5]
