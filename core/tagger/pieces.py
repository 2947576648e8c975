"""Turning sentences into windows of word pieces, and windows into batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tokenizers import Encoding, pre_tokenizers

from core.tagger.checkpoint import Checkpoint
from core.tagger.tokenizer import load_tokenizer
from core.words import Bounds, words

WINDOW = 126
"""Most pieces in a window, besides the two special ones."""
CONTEXT = 24
"""Pieces at a window's inner edge that are only context: the next window tags them."""
WORD_PIECES = 24
"""Most pieces read of a single word."""


@dataclass(frozen=True, slots=True)
class Window:
    """A sentence, or a part of a long one."""

    sentence: int
    ids: list[int]
    words: list[Bounds]
    firsts: list[int]
    """Where in `ids` each word starts."""
    owned: range
    """The words at which this window, and no other, may start a target."""


class Splitter:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer = load_tokenizer(checkpoint)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A review that contains "</s>" is text, not a command to the model.
        self._tokenizer.encode_special_tokens = True
        self._space = self._tokenizer.token_to_id("▁")
        if self._space is not None:
            # SentencePiece glues the Chinese particle 的 to the noun after it.
            self._tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
                [self._tokenizer.pre_tokenizer, pre_tokenizers.Split("的", "isolated")]
            )
        special = self._tokenizer.encode("").ids
        self._open, self._close = special[:1], special[1:]

    def windows(self, texts: Sequence[str]) -> list[Window]:
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        return [
            window
            for sentence, (text, encoding) in enumerate(zip(texts, encodings, strict=True))
            for window in cut(sentence, *self._align(text, encoding), self._open, self._close)
        ]

    def _align(self, text: str, encoding: Encoding) -> tuple[list[Bounds], list[list[int]]]:
        """The words and the pieces of each. Words that share their only piece become one."""
        ids, offsets = encoding.ids, encoding.offsets
        units: list[Bounds] = []
        pieces: list[list[int]] = []
        at = 0
        for start, end in words(text):
            first = at
            while at < len(ids) and offsets[at][0] < end:
                at += 1
            own = ids[first:at]
            if len(own) > 1 and own[0] == self._space and not text[start].isalnum():
                del own[0]  # So that "good ." reads as "good." does.
            if own:
                units.append((start, end))
                pieces.append(own[:WORD_PIECES])
            elif units and offsets[at - 1][1] > start:
                units[-1] = (units[-1][0], end)
        return units, pieces


def cut(
    sentence: int,
    units: list[Bounds],
    pieces: list[list[int]],
    opening: Sequence[int] = (),
    closing: Sequence[int] = (),
) -> Iterator[Window]:
    """The windows of a sentence with these words, each of these pieces."""

    def reach(word: int, step: int, room: int) -> int:
        """Step over words from this one while their pieces fit."""
        while 0 <= word < len(units) and (room := room - len(pieces[word])) >= 0:
            word += step
        return word

    owned = 0
    while owned < len(units):
        first = reach(owned - 1, -1, CONTEXT) + 1
        last = reach(first, 1, WINDOW)
        until = last if last == len(units) else reach(last - 1, -1, CONTEXT) + 1
        ids, firsts = list(opening), []
        for own in pieces[first:last]:
            firsts.append(len(ids))
            ids += own
        yield Window(
            sentence,
            [*ids, *closing],
            units[first:last],
            firsts,
            range(owned - first, until - first),
        )
        owned = until


def batches(sizes: Sequence[int], limit: int) -> list[list[int]]:
    """Group positions by size, so that no padded batch holds more than `limit` pieces."""
    groups: list[list[int]] = []
    for position in sorted(range(len(sizes)), key=sizes.__getitem__):
        if not groups or (len(groups[-1]) + 1) * sizes[position] > limit:
            groups.append([])
        groups[-1].append(position)
    return groups
