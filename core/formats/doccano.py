"""doccano's JSON Lines, old and new. Its offsets count UTF-16 units."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from core.formats import jsonfile
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.jsonfile import Item
from core.formats.options import Options
from core.formats.reviewtable import stored
from core.formats.source import Source
from core.formats.writing import beside, passages
from core.reviews import Review, Status

_SPAN_KEYS = ("label", "labels", "entities", "annotations")
_OWN = ("id", "text", "data", *_SPAN_KEYS, "relations", "Comments", "annotation_approver")


def _is_span(value: Any) -> bool:
    if isinstance(value, dict):
        return "start_offset" in value
    return isinstance(value, list) and len(value) == 3 and str(value[0])[:1].isdigit()


recognises = jsonfile.shaped(
    lambda item: (
        isinstance(item.get("text", item.get("data")), str)
        and (
            item.get("label") == []
            or any(
                isinstance(v := item.get(key), list) and v and _is_span(v[0]) for key in _SPAN_KEYS
            )
        )
    )
)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for row, item in jsonfile.items(source):
        text = item["text"] if "text" in item else item["data"]
        by_author = defaultdict(list)
        for span in next((item[key] for key in _SPAN_KEYS if item.get(key)), ()):
            author = ""
            if isinstance(span, dict):
                author = f"annotator {span['user']}" if "user" in span else ""
                span = (span["start_offset"], span["end_offset"], span["label"])
            start, end, label = span
            by_author[author].append(
                Span(_point(text, int(start)), _point(text, int(end)), str(label))
            )
        labellings = [Labelling(spans, author=author) for author, spans in by_author.items()]
        if not labellings and (options.empty_is_reviewed or item.get("annotation_approver")):
            labellings = [Labelling([])]
        elif not labellings:
            notes.add("text without labels, left unreviewed (see --empty-is-reviewed)", row)
        extras = {key: value for key, value in item.items() if key not in _OWN}
        yield Entry(row, text, stored(extras, options), labellings)


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    jsonfile.write_lines(_items(reviews, notes), out)


def _items(reviews: Iterable[Review], notes: Notes) -> Iterator[Item]:
    for example, status, review in passages(reviews, notes):
        targets = example.targets if status is Status.REVIEWED else ()
        if status is not Status.UNREVIEWED and not targets:
            notes.add(f"{status} text without targets, which doccano shows as unreviewed")
        elif example.targets and not targets:
            notes.add("text whose predictions are left out")
        text = example.text
        label = [[_units(text[: t.start]), _units(text[: t.end]), t.polarity] for t in targets]
        yield {"text": text, "label": label, **beside(review.columns, _OWN)}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _point(text: str, units: int) -> int:
    """The code-point offset of a UTF-16 one. An offset outside the text stays outside it."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= units * 2 <= len(encoded):
        return units
    return len(encoded[: units * 2].decode("utf-16-le", "surrogatepass"))
