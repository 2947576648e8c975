"""Translators: an Apertium pair, a Hugging Face model, or a file made elsewhere."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import UserError
from core.formats import archives, delimited, pairs
from core.formats.source import Source
from core.progress import Report

APERTIUM = "apertium:"


@dataclass(frozen=True)
class Translator:
    name: str
    """`apertium:PAIR`, a file, or a model's name or folder."""
    prefix: str = ""
    """What a model wants before each text, such as "translate English to German:"."""

    def written(self) -> str:
        return json.dumps([self.name, self.prefix])

    @classmethod
    def read(cls, written: str) -> "Translator":
        return cls(*json.loads(written))

    @property
    def names(self) -> list[str]:
        """What it may take for a model or a file."""
        return [] if self.name.startswith(APERTIUM) else [self.name]

    def __str__(self) -> str:
        return Path(self.name).name

    def __call__(self, texts: Sequence[str], report: Report) -> list[str]:
        """One translation for each text. An empty one means that it has none."""
        report("Translating", 0)
        lines = [" ".join(text.split()) for text in texts]
        if self.name.startswith(APERTIUM):
            found = _apertium(self.name.removeprefix(APERTIUM), lines, report)
        elif Path(self.name).is_file():
            found = _from_file(Source(Path(self.name), Path(self.name).name), lines)
        else:
            found = _model(
                self.name, [f"{self.prefix.strip()} {line}".strip() for line in lines], report
            )
        return [" ".join(translation.split()) for translation in found]


def apertium_pairs() -> list[str]:
    if not shutil.which("apertium"):
        return []
    listed = subprocess.run(["apertium", "-l"], capture_output=True, text=True, check=False)
    return [pair for pair in listed.stdout.split() if "-" in pair]


def _apertium(pair: str, lines: Sequence[str], report: Report) -> list[str]:
    if pair not in (pairs := apertium_pairs()):
        have = f"It has {', '.join(pairs)}." if pairs else "Install Apertium and a language pair."
        raise UserError(f"This machine has no Apertium pair {pair}. {have}")
    found = []
    for at in range(0, len(lines), 2_000):
        chunk = [line.replace("\0", " ") for line in lines[at : at + 2_000]]
        # A blank line ends a sentence, so no word moves from one text to the next.
        done = subprocess.run(
            ["apertium", "-u", pair],
            input="\n\n".join(chunk).encode(),
            capture_output=True,
            check=False,
        )
        parts = done.stdout.decode(errors="replace").split("\n\n")
        if done.returncode or len(parts) != len(chunk):
            raise UserError(f"Apertium failed on these texts. Check that {pair} works by itself.")
        found += parts
        report("Translating", len(found) / len(lines))
    return found


def _from_file(source: Source, lines: Sequence[str]) -> list[str]:
    """A line for each text in order, or a table of texts and their translations."""
    with source.blamed():
        if archives.is_workbook(source):
            rows = [cells for _, cells in pairs.rows(source)]
            given = ["\t".join(cells) for cells in rows]
        else:
            given = [line.rstrip("\r\n") for line in source.lines()]
            rows = [pairs.tab_cells(line) for line in given if line.strip()]
            if 2 * sum("\t" in line for line in given) <= len(rows):
                with suppress(UserError):  # Running text need not be a sound table.
                    rows = [cells for _, cells in delimited.cells(source) if any(cells)]
    if found := _by_text(rows, lines):
        return found
    if 2 * sum("\t" in line.strip() for line in given) > len(rows):
        raise source.error("has two columns, but neither has the texts. Keep them as they were")
    for candidate in (given, [line for line in given if line.strip()]):
        if len(candidate) == len(lines):
            return candidate
    raise source.error(
        f"has {len(rows):,} lines for {len(lines):,} texts. Give each text one line in the same "
        "order, or write each text, a tab and its translation"
    )


def _by_text(rows: Sequence[Sequence[str]], lines: Sequence[str]) -> list[str] | None:
    """If one of the first two columns in use holds the texts."""
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell.strip()})[:2]
    rows = [[row[at] for at in used if at < len(row)] for row in rows]
    wanted, wide = set(map(_plain, lines)), [row for row in rows if len(row) > 1]
    side = max((0, 1), key=lambda at: sum(_plain(row[at]) in wanted for row in wide))
    loosely = {_plain(row[side]): row[1 - side] for row in wide}
    # In running text, what stands before a comma may happen to be one of them.
    if not wide or 2 * len(wanted & loosely.keys()) < min(len(rows), len(wanted)):
        return None
    exactly = {row[side]: row[1 - side] for row in wide}
    return [exactly.get(line) or loosely.get(_plain(line), "") for line in lines]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _model(name: str, lines: Sequence[str], report: Report) -> list[str]:
    import torch

    from core.systems.full import pretrained
    from core.tagger.checkpoint import checkpoint_of
    from core.tagger.device import select_device
    from core.tagger.pieces import batches
    from core.tagger.tokenizer import load_auto_tokenizer

    checkpoint, device = checkpoint_of(name, None, report), select_device()
    model = pretrained("AutoModelForSeq2SeqLM", checkpoint, device).to(device.dtype).eval()
    tokenizer = load_auto_tokenizer(checkpoint)
    sizes = [len(ids) for ids in tokenizer(list(lines))["input_ids"]]
    found, groups = [""] * len(lines), batches(sizes, device.batch)
    for done, group in enumerate(groups):
        report("Translating", done / len(groups))
        if (longest := sizes[group[-1]]) <= 400:  # A longer text would come back cut short.
            pieces = tokenizer([lines[at] for at in group], padding=True, return_tensors="pt")
            with torch.inference_mode():
                ids = model.generate(**pieces.to(device.name), max_new_tokens=2 * longest + 10)
            for at, text in zip(
                group, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True
            ):
                found[at] = text
    return found
