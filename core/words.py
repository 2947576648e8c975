"""Words: the units that targets are made of, in any script."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import regex

Bounds = tuple[int, int]

_SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ーｰ"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_SPACELESS}]]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d\u00ad]*"
_WORD = regex.compile(rf"{_RUN}(?:-{_RUN})*|(?!\s)\X", regex.V1)


def words(text: str) -> list[Bounds]:
    """Runs of letters and digits. Anything else, and a script without spaces, goes by grapheme."""
    return [match.span() for match in _WORD.finditer(text)]


def forms(text: str) -> list[str]:
    """The words themselves."""
    return list(_WORD.findall(text))


def essence(text: str) -> str:
    """What two texts share if they differ only in case, spacing and punctuation."""
    return regex.sub(r"\W", "", text.casefold()) or text


def covering(units: Sequence[Bounds], start: int, end: int) -> range:
    """The positions of those units that the stretch from start to end touches."""
    first = bisect_right(units, start, key=lambda unit: unit[1])
    return range(first, bisect_left(units, end, key=lambda unit: unit[0]))


def snapped(units: Sequence[Bounds], start: int, end: int) -> Bounds | None:
    """The stretch widened to whole units, or None if it touches none."""
    touched = covering(units, start, end)
    return (units[touched[0]][0], units[touched[-1]][1]) if touched and start < end else None


def trimmed(text: str, start: int, end: int) -> Bounds:
    """The stretch without the white space at its edges."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def mended(text: str) -> str:
    """With a question mark for half an emoji, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
