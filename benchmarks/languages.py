"""Language detection on test sentences, beside py3langid's own classifier.

python -m benchmarks.languages DATA
"""

import json
import random
import sys
import time
from pathlib import Path
from statistics import fmean

import py3langid

from benchmarks.common import heading, row
from core.languages import detect_languages
from core.starters.corpora import M_ABSA_LANGUAGES

SENTENCE_COUNT = 600


def load_sentences(data_directory: Path) -> dict[str, list[str]]:
    sentences = {
        language: [
            line.partition("####")[0]
            for path in sorted(data_directory.glob(f"m-absa/*/{language}/test.txt"))
            for line in path.read_text("utf-8").splitlines()
        ]
        for language in M_ABSA_LANGUAGES
    }
    for language, corpus in (("no", "norec-fine"), ("ca", "multibooked/ca")):
        records = json.loads((data_directory / corpus / "test.json").read_bytes())
        sentences[language] = [record["text"] for record in records]
    return {
        language: random.Random(0).sample(texts, min(len(texts), SENTENCE_COUNT))
        for language, texts in sentences.items()
    }


def measure_accuracy(detect, files: list[list[tuple[str, str]]]) -> float:
    """Each file is a list of (text, language). Nynorsk counts as Norwegian."""
    return 100 * fmean(
        {"nn": "no"}.get(code, code) == expected
        for file in files
        for code, (_, expected) in zip(detect([text for text, _ in file]), file, strict=True)
    )


def main(data_directory: Path, peers: dict | None = None) -> None:
    files = [[(t, code) for t in texts] for code, texts in load_sentences(data_directory).items()]
    pairs = [pair for file in files for pair in file]
    random.Random(0).shuffle(pairs)
    detectors = {
        "Risros": lambda texts: list(detect_languages(texts)),
        "py3langid": lambda texts: [py3langid.classify(text[:160])[0] for text in texts],
    }
    heading("Detector", "One language a file", "All in one file", "Each alone", "µs a sentence")
    for name, detect in (detectors | (peers or {})).items():
        layouts = (files, [pairs], [[pair] for pair in pairs])
        accuracies = [measure_accuracy(detect, layout) for layout in layouts]
        start = time.perf_counter()
        detect([text for text, _ in pairs])
        row(name, *accuracies, round(1e6 * (time.perf_counter() - start) / len(pairs)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
