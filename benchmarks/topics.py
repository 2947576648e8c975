"""How well terms are grouped, against the categories of M-ABSA.

python -m benchmarks.topics DATA [dev|test]
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from statistics import fmean

from core.filters import term_of
from core.formats.hashed import triples
from core.insights import grouping, meaning
from core.starters.corpora import M_ABSA_LANGUAGES
from core.tagger.backbone import load_backbone
from core.tagger.checkpoint import fetch

DOMAINS = ("hotel", "laptop", "restaurant", "food")


def mentions(data: Path, domain: str, split: str, languages: tuple[str, ...]) -> list:
    """Each target's term, the entity of its category ("rooms" of "rooms comfort"), and language."""
    found = []
    for language in languages:
        for line in (data / f"m-absa/{domain}/{language}/{split}.txt").read_text().splitlines():
            for term, category, _ in triples(line.rpartition("####")[2]):
                if term != "NULL":
                    found.append((term_of(term), category.replace("#", " ").split()[0], language))
    return found


def b_cubed(labelled: list, group_of: Callable[[str], Hashable]) -> tuple[float, float, float]:
    pairs = [(group_of(term), category) for term, category, _ in labelled]
    both, groups, categories = Counter(pairs), *map(Counter, zip(*pairs, strict=True))
    precision = fmean(both[pair] / groups[pair[0]] for pair in pairs)
    recall = fmean(both[pair] / categories[pair[1]] for pair in pairs)
    return precision, recall, 2 * precision * recall / (precision + recall)


def main(data: str, split: str = "test") -> None:
    embed = partial(meaning.embed, load_backbone(fetch(meaning.ENCODER)))
    print("| Languages | Grouping | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for name, languages in (("English", ("en",)), ("All eight", M_ABSA_LANGUAGES)):
        rows: dict[str, list] = {"Lower-casing": [], "Risros": []}
        for domain in DOMAINS:
            labelled = mentions(Path(data), domain, split, languages)
            counts = Counter(term for term, _, _ in labelled)
            spoken = {term: language for term, _, language in reversed(labelled)}
            topics = grouping.group(counts, [], embed, spoken)
            rows["Lower-casing"].append(b_cubed(labelled, str))
            rows["Risros"].append(b_cubed(labelled, lambda t, of=topics: of[t] or t))
        for method, scores in rows.items():
            cells = " | ".join(f"{100 * fmean(column):.1f}" for column in zip(*scores, strict=True))
            print(f"| {name} | {method} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
