"""Cutting a review into sentences."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from core.words import Bounds

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

_CLOSERS = "\"'”’»«)\\]」』）"
_STOPS, _WIDE_STOPS, _BREAKS = ".!?؟।۔።։", "。！？", "\\r\\n\\u2028\\u2029"
_TAG = r"(?i:br\s*/?|/?p)>"
# Every place where a sentence may end. Opening with one set lets the search skip ahead quickly.
_STOP = re.compile(
    rf"""[{_STOPS}{_WIDE_STOPS}{_BREAKS}<] (?:
        (?<=\.) (?=\s) (?P<plain>)
      | (?<=[{_STOPS}]) (?P<stop> [{_STOPS}]* ) [{_CLOSERS}]*
      | (?<=[{_WIDE_STOPS}]) [{_WIDE_STOPS}]* [{_CLOSERS}]*
      | (?P<gap> (?: (?<=<){_TAG} | (?<=[{_BREAKS}]) ) (?: <{_TAG} | [{_BREAKS}] )* )
    )""",
    re.VERBOSE,
)
_OPENING = re.compile(r"[A-Z][a-z]")
_WORDY = re.compile(r"[^\W_]")


def split(text: str, language: str | None = None) -> list[Bounds]:
    """The sentences, without the white space and `<br />` between them.

    spaCy's tokeniser for the language decides whether a full stop ends a sentence. It is asked once
    for each distinct word before one, which is many times faster than tokenising everything.
    """
    found: list[Bounds] = []
    start, joinable = 0, False
    for end, following in (*_ends(text, language), (len(text), 0)):
        part = text[start:end]
        if stripped := part.strip():
            first = start + part.find(stripped[0])
            if joinable and found and not (stripped[0].isalnum() or _WORDY.search(stripped)):
                found[-1] = (found[-1][0], first + len(stripped))  # "Great! :)"
            else:
                found.append((first, first + len(stripped)))
        start, joinable = following, end == following
    return found


def _ends(text: str, language: str | None) -> Iterator[Bounds]:
    """Where each sentence ends, and where the next may start."""
    start = 0
    for match in _STOP.finditer(text):
        (at, end), kind = match.span(), match.lastgroup
        if kind == "gap":
            wrapped = match[0] in ("\n", "\r\n", "\r") and text[end : end + 1].islower()
            if not (wrapped and at - start > 50):
                yield at, (start := end)
            continue
        if kind == "stop":
            after, stop = text[end : end + 3], text[at] + match["stop"]
            if not (after[:1].isspace() or (text[at - 1 : at].islower() and _OPENING.match(after))):
                continue
            if stop == ".":
                kind = "plain"
            elif not (stop.strip(".") or after.lstrip()[:1].isupper()):
                continue
        if kind != "plain" or _stands_alone(
            text[at - 12 if at > 12 else 0 : at + 1].rsplit(None, 1)[-1], language
        ):
            yield end, (start := end)


@lru_cache(maxsize=200_000)
def _stands_alone(word: str, language: str | None) -> bool:
    """Whether the word's last full stop is a token of its own, as it is not in "Dr." or "e.g."."""
    return bool(_tokenizer(language)(word)[-1].text == ".")


@cache
def _tokenizer(language: str | None) -> "Tokenizer":
    from core.spacy_alone import spacy

    # These languages' tokenisers need packages of their own, and abbreviate without full stops.
    plain = language in (None, "ja", "ko", "th", "vi", "zh")
    code = "xx" if plain else "nb" if language in ("no", "nn") else language
    try:
        tokenizer: Tokenizer = spacy.blank(str(code)).tokenizer
    except ImportError:
        return _tokenizer(None)
    return tokenizer
