"""Dates and ratings, however they are spelt."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from dateutil import parser

from core.errors import UserError
from core.reviews import Cell

_ISO = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:$|T)")
_NUMERIC = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)[-/., ] ?(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_RATING = re.compile(
    r"([-+]?\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of|av|von|de)\s*\d+)?\s*(?:[-–(:]?\s*[^\W\d].*|[★%])?"
)
_PLACEHOLDERS = {date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30)}


class AmbiguousDates(UserError):
    def __init__(self, column: str, example: Cell) -> None:
        self.question = (
            f"The dates in {column}, such as {example}, could be day-first or month-first."
        )
        super().__init__(f"{self.question} Say which with --day-first or --month-first.")


def day_first(column: str, values: Iterable[Cell]) -> bool:
    """Settle the order from the first date that can be read only one way."""
    doubtful = None
    for value in values:
        if match := _NUMERIC.match(str(value).strip()):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12:
                return first > 12
            # No country writes the month first with full stops.
            if first != second and match[2] != ".":
                doubtful = doubtful or value
    if doubtful:
        raise AmbiguousDates(column, doubtful)
    return True


def is_unordered(value: Cell) -> bool:
    """Whether reading this date takes knowing if the day comes first."""
    return bool(_NUMERIC.match(str(value).strip()))


@lru_cache(maxsize=20_000, typed=True)
def parse_date(value: Cell, day_first: bool = True) -> str | None:
    """The date as YYYY-MM-DD; "" for a blank or a placeholder; None if it is no date."""
    text = "" if value is None else str(value).strip()
    if not text or text.startswith(("0000", "0001", "9999")) or text == "0":
        return ""
    try:
        found = _date(text, day_first)
    except (ValueError, ArithmeticError):
        return None
    if found in _PLACEHOLDERS:
        return ""
    return found.isoformat() if 1900 <= found.year < 2200 else None


def _date(text: str, day_first: bool) -> date:
    if match := _ISO.match(text) or _COMPACT.match(text):
        return date(*map(int, match.groups()))
    if match := _NUMERIC.match(text):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        year = int(match[4])
        return date(
            year if year > 99 else year + (2000 if year < 69 else 1900), int(month), int(day)
        )
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        if 20_000 < number < 80_000:  # A spreadsheet's serial number.
            return date(1899, 12, 30) + timedelta(days=number)
        if not 1e8 <= number < 1e20:
            raise ValueError(text)
        while number > 1e10:  # Milliseconds or finer since 1970.
            number /= 1000
        return date(1970, 1, 1) + timedelta(seconds=number)
    if len(text) > 60 or not re.search(r"\d\d", text):
        raise ValueError(text)
    # dateutil fills in what is missing. Two defaults show whether it had to.
    one, other = (parser.parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
    if one != other:
        raise ValueError(text)
    return date(one.year, one.month, one.day)


_DEFAULTS = [parser.isoparse("2000-01-01"), parser.isoparse("2001-02-01")]


@lru_cache(maxsize=1_000, typed=True)
def parse_rating(value: Cell) -> float | None:
    """Reads 4, "4,5", "4/5", "4 stars", "5 - Very good" and "★★★★☆"."""
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if "★" in text and not text.strip("★☆ "):
        return text.count("★")
    match = _RATING.fullmatch(text)
    number = float(match[1].replace(",", ".")) if match else math.nan
    return number if abs(number) <= 100 else None
