"""Small tables without a fixed header: word lists, dictionaries and full-form lists."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import UserError
from core.formats import archives, delimited, workbook
from core.formats.entries import Notes
from core.formats.source import Source

MOST_ROWS = 2_000_000

Row = tuple[int, list[str]]

_COMMENT = re.compile(r"[;#]+(\s|$)")


def rows(source: Source) -> list[Row]:
    """Each row that is not blank or a comment, with its number and its cells that are not empty."""
    found = []
    with source.blamed():
        for number, row in _cells(source):
            cells = [text for cell in row if (text := str(cell).strip())]
            if cells and not _COMMENT.match(cells[0]):
                found.append((number, cells))
            if number > MOST_ROWS:
                raise source.error(f"has over {MOST_ROWS:,} rows. Split it")
    return found


def _cells(source: Source) -> Iterator[tuple[int, Sequence[object]]]:
    if archives.is_workbook(source):
        yield from workbook.cells(source, workbook.sheets(source)[0])
    elif _is_separated(source):
        yield from delimited.cells(source)
    else:
        yield from ((number, tab_cells(line)) for number, line in source.numbered_lines())


def tab_cells(line: str) -> list[str]:
    """A quote is text, as in the emoticon :"( unless it wraps a whole cell as spreadsheets do."""
    return [
        cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell
        for cell in map(str.strip, line.strip().split("\t"))
    ]


def _is_separated(source: Source) -> bool:
    """Whether most lines have a comma, a semicolon or a bar, and few have a tab."""
    lines = [line for line in source.head.splitlines() if line and not _COMMENT.match(line)]
    marked = sum(bool(re.search(r"\S ?[,;|] ?\S", line)) for line in lines)
    return marked * 2 > len(lines) > 2 * sum("\t" in line for line in lines)


def word_pairs(path: Path) -> list[tuple[str, str]]:
    """Each row's first two cells. Spaces part them where nothing else does."""
    found = [cells for file in archives.files(path, path.name, Notes()) for _, cells in rows(file)]
    if sum(len(cells) > 1 for cells in found) * 2 <= len(found):
        found = [cells[0].split() for cells in found]
    if not (pairs := [(cells[0], cells[1]) for cells in found if len(cells) > 1]):
        raise UserError(f"{path.name} has no line with two words. Put a pair on each line.")
    return pairs
