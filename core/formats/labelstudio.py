"""Label Studio's JSON: tasks with each annotator's result. Offsets count code points."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from core.formats import jsonfile
from core.formats.columns import guess
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.jsonfile import Item
from core.formats.options import Options
from core.formats.reviewtable import stored
from core.formats.source import Source
from core.formats.tables import flat
from core.formats.writing import beside, passages
from core.reviews import Review, Status
from core.spans import Target

recognises = jsonfile.shaped(
    lambda item: (
        isinstance(item.get("data"), dict)
        and not {"annotations", "completions", "predictions"}.isdisjoint(item)
    )
)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for row, task in jsonfile.items(source):
        answers = task.get("annotations") or task.get("completions") or []
        labellings = [_labelling(answer, row, notes) for answer in answers]
        if task.get("predictions"):
            notes.add("task whose predictions are left out, as they are not annotations", row)
        data = flat(task["data"])
        key = options.text or _text_key(data, [s for found in labellings for s in found.spans])
        text = data.pop(key, None)
        yield Entry(row, "" if text is None else str(text), stored(data, options), labellings)


def _text_key(data: Item, spans: list[Span]) -> str:
    """The field that the spans quote, else the likeliest."""
    for key, value in data.items():
        if spans and all(str(value)[span.start : span.end] == span.quote for span in spans):
            return key
    layout = None if "text" in data else guess([data])
    return layout.text if layout else "text"


def _labelling(answer: Item, row: int, notes: Notes) -> Labelling:
    person = answer.get("completed_by")
    person = person.get("id") if isinstance(person, dict) else person
    spans = []
    for result in answer.get("result") or ():
        value = result.get("value") or {}
        if value.get("labels") and "start" in value:
            quote = value.get("text")
            # Label Studio writes a line break in a quote as a backslash and an n.
            quote = None if quote is None or "\\n" in quote else quote
            spans += [Span(value["start"], value["end"], label, quote) for label in value["labels"]]
        else:
            notes.add("result that is not a labelled span, left out", row)
    skipped = answer.get("was_cancelled") or answer.get("skipped")
    status = Status.SKIPPED if skipped else Status.REVIEWED
    return Labelling(spans, status, "" if person is None else f"annotator {person}")


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    jsonfile.write_list(_tasks(reviews, notes), out)


def _tasks(reviews: Iterable[Review], notes: Notes) -> Iterator[Item]:
    for example, status, review in passages(reviews, notes):
        result = _result(example.text, example.targets)
        task: Item = {
            "data": {"text": example.text, **beside(review.columns, ["text"])},
            "annotations": [],
        }
        if status is not Status.UNREVIEWED:
            skipped = status is Status.SKIPPED
            task["annotations"] = [{"result": [] if skipped else result, "was_cancelled": skipped}]
        if status is not Status.REVIEWED and result:
            task["predictions"] = [{"model_version": "risros", "result": result}]
        yield task


def _result(text: str, targets: Sequence[Target]) -> list[Item]:
    return [
        {
            "id": f"t{t.start}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": t.start,
                "end": t.end,
                "text": text[t.start : t.end],
                "labels": [t.polarity],
            },
        }
        for t in targets
    ]
