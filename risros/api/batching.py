"""Letting prediction requests that arrive together share batches."""

import threading
from collections import defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice

from core.reviews import Review
from risros import models, predicting


@dataclass(frozen=True)
class _Request:
    model: tuple[str, bool]
    reviews: list[Review]
    result: Future[list[Review]] = field(default_factory=Future)


class Batcher:
    """Whoever gets the model predicts for all who are waiting. A lone request waits for nobody."""

    def __init__(self) -> None:
        self._waiting: list[_Request] = []
        self._turn = threading.Lock()

    def predict(self, reviews: list[Review], model: str, neutral: bool) -> list[Review]:
        self._waiting.append(request := _Request((model, neutral), reviews))
        with self._turn:
            if not request.result.done():
                self._serve()
        return request.result.result()

    def _serve(self) -> None:
        by_model = defaultdict(list)
        for _ in range(len(self._waiting)):
            request = self._waiting.pop(0)
            by_model[request.model].append(request)
        for (model, neutral), requests in by_model.items():
            try:
                together = [review for request in requests for review in request.reviews]
                found = iter(predicting.predicted(together, models.tagger(model), neutral))
                for request in requests:
                    request.result.set_result(list(islice(found, len(request.reviews))))
            except Exception as error:
                for request in requests:
                    request.result.set_exception(error)
