"""From a file's spans and label names to valid targets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from core.errors import UserError
from core.formats.entries import Notes, Span
from core.spans import Polarity, Target, overall, without_overlaps
from core.words import snapped, trimmed, words

DROP = "drop"
CHOICES = (*map(str, Polarity), DROP)

_SPELLINGS = {
    "positive": "pos positiv positivo positif praise good + +1",
    "negative": "neg negativ negativo négatif criticism bad - -1",
    # SemEval's "conflict" is praise and criticism at once, which nets out as neither.
    "neutral": "neu neut nøytral neutro neutre conflict mixed",
}
_KNOWN = {word: name for name, others in _SPELLINGS.items() for word in (name, *others.split())}


def overall_of(labels: Iterable[str]) -> str | None:
    """The label of a sentence with these opinions, if all are polarities in a common spelling."""
    meanings = list(map(polarity_of, labels))
    return overall(filter(None, meanings)) if all(meanings) else None


def polarity_of(label: str) -> Polarity | None:
    return Polarity(_KNOWN[bare]) if (bare := _bare(label)) in _KNOWN else None


def _bare(label: str) -> str:
    return re.sub(r"^(t|targ|target|aspect)[-_ :]", "", label.strip().casefold())


class UnknownLabels(UserError):
    def __init__(self, counts: Counter[str]) -> None:
        self.counts = counts
        found = ", ".join(f"{label} ({count:,})" for label, count in counts.most_common(20))
        super().__init__(
            f"These labels are not polarities: {found}. Say what each means, as in "
            f"--label '{next(iter(counts))}=positive'. The choices are {', '.join(CHOICES)}."
        )


class Labels:
    """Applies the user's mapping and the common spellings, and counts what is neither."""

    def __init__(self, mapping: Mapping[str, str], notes: Notes) -> None:
        if wrong := set(mapping.values()) - set(CHOICES):
            raise UserError(f"A label cannot mean {wrong.pop()}. Use {', '.join(CHOICES)}.")
        self._mapping = mapping
        self._notes = notes
        self.unknown: Counter[str] = Counter()

    def targets(self, text: str, spans: Sequence[Span], row: int) -> tuple[Target, ...] | None:
        """The targets, where the last of overlapping spans wins. None if a span misses its text."""
        found, missed = [], False
        units = words(text) if spans else []
        for given in spans:
            span = given._replace(start=int(given.start), end=int(given.end))  # "4" or 4.0
            inside = 0 <= span.start < span.end <= len(text)
            bounds = trimmed(text, span.start, span.end)
            whole = snapped(units, *bounds) if inside else None
            polarity = self._polarity(span.label, row)
            if (
                not whole
                or (span.quote or text[slice(*bounds)]).split() != text[slice(*bounds)].split()
            ):
                self._notes.add(MISSES, row)
                missed = True
            elif polarity:
                if whole != bounds:
                    self._notes.add("span that cuts a word, kept as it is", row)
                found.append(Target(*bounds, polarity))
        kept = without_overlaps(reversed(found))
        for _ in set(found) - set(kept):
            self._notes.add("conflicting or overlapping opinion, where the last one won", row)
        return None if missed else kept

    def _polarity(self, label: str, row: int) -> Polarity | None:
        bare = _bare(label)
        meaning = self._mapping.get(label) or _KNOWN.get(bare)
        if meaning is None:
            self.unknown[label] += 1
        elif meaning == DROP:
            self._notes.add(f"span labelled {label}, dropped as you asked", row)
        else:
            if bare in ("conflict", "mixed"):
                self._notes.add(f"span labelled {label}, read as {meaning}", row)
            return Polarity(meaning)
        return None


MISSES = "span that misses its text, so that its sentence is left unreviewed"
