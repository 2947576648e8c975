"""The words by which a text is indexed, so that any stretch of it can be found."""

import re
import string
from operator import add

LONGEST = 200
"""Characters in a search."""

_PARTING = str.maketrans(dict.fromkeys(string.punctuation + "".join(map(chr, range(32))), " "))
_PARTING[ord("ς")] = "σ"
# Thai, Lao, Burmese, Khmer, Chinese and Japanese, with their punctuation.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff]+)")


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def indexed_words(text: str) -> set[str]:
    """In a script without spaces, every character and every pair is a word."""
    text, found = text.lower().translate(_PARTING), set[str]()
    if not text.isascii():
        parts = _UNSPACED.split(text)
        text = " ".join(parts[::2])
        for run in parts[1::2]:
            found.update(run, map(add, run, run[1:]))
    found.update(text.split())
    if max(map(len, found), default=0) > 2 * LONGEST:  # A database limits the length of a key.
        return {
            word[at : at + 2 * LONGEST] for word in found for at in range(0, len(word), LONGEST)
        }
    return found


def sought_words(search: str) -> list[str]:
    """Each is inside one of the indexed words of any text that matches. The longest come first."""
    found = indexed_words(search[:LONGEST])
    paired = {char for word in found if len(word) == 2 and is_unspaced(word) for char in word}
    return sorted(found - paired, key=lambda word: (-len(word), word))[:6]
