"""Guessing what each column of a table holds, from its name and its values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from core.formats.values import is_unordered, parse_date, parse_rating
from core.reviews import Cell

Row = Mapping[str, Cell]

SAMPLE = 1_000
"""The rows that a guess is made from."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TEXT = _set(
    "text review reviews content body comment comments feedback sentence verbatim message opinion "
    "reviewtext tekst kommentar kommentarer anmeldelse omtale tilbakemelding texte commentaire "
    "avis texto comentario reseña testo commento recensione recension отзыв текст "
    "评论 内容 レビュー コメント"
)
_TITLE = _set("title summary headline subject heading tittel titel titre título titolo 标题")
_DATE = _set("date time timestamp created published submitted at dato datum fecha data 日期")
_RATING = _set(
    "rating ratings stars star score overall nps karakter stjerner terningkast betyg sterne "
    "bewertung note puntuación valoración voto оценка 评分"
)
_REPLY = _set("reply replied developer owner")
_CHANGING = _REPLY | _set("helpful thumbs vote votes likes useful funny cool updated update index")
_PRIVATE = _set("email mail epost ip ipaddress telephone latitude longitude ssn birthday dob")
_PERSON = _set(
    "name author user username reviewer customer consumer recipient guest respondent nickname "
    "firstname lastname surname fullname profile phone address contact navn fornavn etternavn "
    "kunde namn nom prénom nombre apellido vorname nachname telefon adresse 姓名"
)
_OF_A_PERSON = _set(
    "id display first last full given family screen image url link avatar number no street home "
    "mobile your attributes review label uri data"
)
_CONTACT = re.compile(
    r"\s*([^\s@]+@[^\s@]+\.\w+|(\d{1,3}\.){3}\d{1,3}|([0-9a-f]*:){3,}[0-9a-f]+)\s*"
)


@dataclass(frozen=True)
class Layout:
    """Which column plays which part. `keep` lists all that are stored beside the text."""

    text: str
    title: str | None
    date: str | None
    rating: str | None
    keep: tuple[str, ...]
    personal: tuple[str, ...]
    """The columns that look personal, whether kept or not."""
    groups: tuple[str, ...]
    """The columns with few enough values to group by."""


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def names_text(name: str) -> bool:
    """Whether this is a usual heading for the reviews' text."""
    found = name_words(name)
    return bool(found) and not name.rstrip().endswith((".", "!")) and _is_text_name(found)


def _is_text_name(found: list[str]) -> bool:
    filler = {"attributes", "customer", "user", "your", "full", "free", "label", "guest"}
    return not _TEXT.isdisjoint(found) and _TEXT.issuperset(set(found) - filler)


def changes_between_exports(name: str) -> bool:
    """Replies, vote counts and row numbers, which do not tell one review from another."""
    found = name_words(name)
    return not _CHANGING.isdisjoint(found) or found[:1] in ([], ["unnamed"], ["row"])


def guess(
    rows: Sequence[Row], text: str | None = None, questions: Mapping[str, str] | None = None
) -> Layout | None:
    """The likeliest layout of a table that starts with these rows. None if no column has text."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    values: dict[str, list[Cell]] = {
        name: [cell for row in rows if (cell := row.get(name)) is not None and str(cell).strip()]
        for name in names
    }
    asked = {name: (questions or {}).get(name, "") for name in names}
    personal = [n for n in names if is_personal(n, values[n]) or is_personal(asked[n], [])]

    def best(rate: Callable[[str, list[Cell]], float], *taken: str | None) -> str | None:
        rated = {name: rate(name, values[name]) for name in names if name not in taken}
        name = max(rated, key=rated.__getitem__, default=None)
        return name if name is not None and rated[name] > 0 else None

    if text is None:
        text = names[0] if len(names) == 1 else best(_as_text, *personal)
    if text is None:
        return None
    date = best(_as_date, text, *personal)
    rating = best(lambda n, v: _as_rating(n, v) or _as_rating(asked[n], v), text, date, *personal)
    title = best(lambda name, _: not _TITLE.isdisjoint(name_words(name)[-1:]), text)
    keep = [name for name in names if name != text and name not in personal]
    groups = [
        name
        for name in keep
        if name not in (date, title, rating)
        and _share(_is_number, values[name]) < 0.9 + ("version" in name_words(name))
        and not {"link", "url"}.intersection(name_words(name))
        and 1 < len(set(values[name])) <= max(len(values[name]) // 3, 3)
        and max(len(str(cell)) for cell in values[name]) <= 60
    ]
    others = tuple(name for name in personal if name != text)
    return Layout(text, title, date, rating, tuple(keep), others, tuple(groups))


def _share(test: Callable[[Cell], object], values: Sequence[Cell]) -> float:
    return fmean(bool(test(value)) for value in values) if values else 0.0


def is_personal(name: str, values: list[Cell]) -> bool:
    found = set(name_words(name))
    return (
        (len(found) <= 4 and not found.isdisjoint(_PRIVATE))
        or (not found.isdisjoint(_PERSON) and found <= _PERSON | _OF_A_PERSON)
        or "your name" in name.casefold()
        or _share(lambda value: _CONTACT.fullmatch(str(value)[:200]), values) > 0.2
    )


def _as_text(name: str, values: list[Cell]) -> float:
    """A telling name comes first, and then the most varied running text."""
    found = name_words(name)
    if len(found) <= 4 and not _REPLY.isdisjoint(found):
        return 0
    prose = {
        value
        for value in values
        if isinstance(value, str) and re.search(r"[^\W\d]", value) and "://" not in value[:8]
    }
    # Bytes stand in for words in scripts without spaces.
    amount = sum(v.count(" ") + (len(v.encode()) - len(v)) // 6 for v in prose)
    if _is_text_name(found) and (prose or not values):
        # Even if empty so far, as when the first reviews are only ratings.
        return 100 * amount + 1 if prose else 1
    if _share(parse_date, values[:20]) >= 0.9:
        return 0
    weight = 3 if not _TEXT.isdisjoint(found[-1:]) else 1
    return amount * weight / (1 if amount >= 2 * len(prose) else 10_000)


def _as_date(name: str, values: list[Cell]) -> float:
    found = set(name_words(name))
    named = not found.isdisjoint(_DATE)
    sample = values[:100]
    dates = _share(lambda v: parse_date(v, True) or parse_date(v, False), sample)
    if dates < 0.6 or (not named and _share(_is_number, sample) > 0.5):
        return 0
    other_event = not found.isdisjoint(_CHANGING | {"modified", "flown", "stay", "purchase"})
    return (
        len(values) * (2 if named else 1) / (4 if other_event else 1)
        - _share(is_unordered, sample) / 2
    )


def _is_number(value: Cell) -> bool:
    return bool(re.fullmatch(r"[\d.]{1,7}|\d+([.,]\d+)?", str(value)))


def _as_rating(name: str, values: list[Cell]) -> float:
    found = name_words(name)
    asks = re.search(r"likely.*recommend|how.*(rate|satisfied)", name, re.IGNORECASE)
    if _share(lambda value: parse_rating(value) is not None, values[:100]) < 0.6:
        return 0
    hits = len(_RATING.intersection(found))
    return hits / len(found) + ("overall" in found) if hits else 0.01 * bool(asks)
