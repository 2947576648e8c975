"""The objects in a JSON or JSON Lines file, one at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any, BinaryIO

import ijson
from pydantic_core import to_json

from core import limits
from core.formats.source import Metered, Source

Item = dict[str, Any]


def is_json(source: Source) -> bool:
    return source.suffix in (".json", ".jsonl", ".ndjson") or bool(
        re.match(r'(\[\s*)?\{\s*"[^\r\n]*":', source.head)
    )


def shaped(test: Callable[[Item], object]) -> Callable[[Source], bool]:
    """Recognises a JSON file by whether any of its first objects passes the test."""
    return lambda source: is_json(source) and any(test(i) for _, i in islice(items(source), 200))


def items(source: Source) -> Iterator[tuple[int, Item]]:
    """Each object with its line, or with its place in the list that holds it."""
    prefix = _list_of_records(source)
    found = _lines(source) if prefix is None else _listed(source, prefix)
    for row, item in found:
        if isinstance(item, str):
            item = {"text": item}
        if not isinstance(item, dict):
            raise source.error('is not a JSON object such as {"text": "…"}', row)
        yield row, item


def write_lines(objects: Iterable[Item], out: BinaryIO) -> None:
    out.writelines(to_json(item) + b"\n" for item in objects)


def write_list(objects: Iterable[Item], out: BinaryIO) -> None:
    out.write(b"[")
    for number, item in enumerate(objects):
        out.write(b"," * (number > 0) + b"\n" + to_json(item))
    out.write(b"\n]\n")


_ENVELOPES = {"data", "reviews", "results", "items", "records", "responses", "entry", "comments"}


def _list_of_records(source: Source) -> str | None:
    """Where the records are in a single document, as ijson names it. None for JSON Lines."""
    if source.head.startswith("["):
        return "item"
    first, _, rest = source.head.replace("\r", "\n").partition("\n")
    if first.rstrip().endswith("}") and rest.strip():
        return None
    for prefix, event, _ in _events(source):
        path = prefix.split(".")
        if (
            event == "start_map"
            and path[-1] == "item"
            and "".join(path[-2:-1]).lower() in _ENVELOPES
        ):
            return prefix
        if (prefix, event) in (("", "end_map"), ("text", "string")):  # It is a record itself.
            break
    return None if first.rstrip().endswith("}") else ""


def _lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in source.numbered_lines():
        try:
            item = json.loads(line)
        except RecursionError:
            raise source.error(_TOO_DEEP, number) from None
        except ValueError as error:
            problem = getattr(error, "msg", "a number is too long")
            raise source.error(f"is not valid JSON ({problem}). Fix that line", number) from None
        if line.count("{") + line.count("[") > limits.NESTING and _depth(item) > limits.NESTING:
            raise source.error(_TOO_DEEP, number)
        yield number, item


_TOO_DEEP = f"is nested over {limits.NESTING} levels deep. Flatten it"


def _depth(item: Any) -> int:
    depth, level = 0, [item]
    while level := [v for v in level if isinstance(v, dict | list)]:
        depth += 1
        level = [v for box in level for v in (box.values() if isinstance(box, dict) else box)]
    return depth


def _listed(source: Source, prefix: str) -> Iterator[tuple[int, Any]]:
    yield from enumerate(ijson.items(_events(source, prefix), prefix), 1)


def _events(source: Source, item_prefix: str = "") -> Iterator[tuple[str, str, Any]]:
    depth = 0
    with source.open() as file:
        text = Metered(source, file)
        encoded = SimpleNamespace(read=lambda size: text.read(size).encode())
        try:
            for event in ijson.parse(encoded, use_float=True, multiple_values=True):
                prefix, kind, _ = event
                if kind in ("start_map", "start_array"):
                    if (depth := depth + 1) > limits.NESTING:
                        raise source.error(_TOO_DEEP)
                elif kind in ("end_map", "end_array"):
                    depth -= 1
                if prefix == item_prefix and kind in ("end_map", "string"):
                    text.next_item()
                yield event
        except ijson.JSONError as error:
            cause = str(error).splitlines()[0].strip(" .")
            raise source.error(f"is not valid JSON ({cause}). Export it again") from None
