"""The sample project: synthetic reviews of made-up hotels, in six languages."""

import csv
import random
import re
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from core.projects import Project
from core.sentences import split
from db import predictions
from db.queues import Queues
from db.scope import Scope
from risros import access, home, importing

NAME = "Sample hotels (synthetic)"

_LANGUAGES = {"en": 12, "no": 2, "de": 2, "es": 2, "zh": 1, "ar": 1}
# Each hotel's chance of praise, where it is not the usual one.
_HOTELS = {
    "Harbour House": {"location": 0.95, "room": 0.3},
    "Pine Lodge": {"location": 0.3, "bed": 0.9, "wifi": 0.1},
    "Station Inn": {"staff": 0.5, "bed": 0.25},
}
_USUAL = {"staff": 0.85, "wifi": 0.3, "shower": 0.45}
_STARS = {"staff": 1.0, "room": 0.8, "bed": 0.6}


def open_sample() -> Project:
    """Create the sample, or add back what is missing from it."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "synthetic-reviews.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("review", "hotel", "date", "rating"), *_reviews(480)])
        who = access.person()
        return importing.import_file(path, f"{NAME} of {who}"[:100] if who else NAME).project


@access.viewers
def unreviewed_sentences(project: Project, most: int) -> list[str]:
    """A fixed random draw."""
    with home.read() as db:
        ids = Queues(db, Scope(db, project), project, "", most).shuffled()
        return [sentence.text for sentence in predictions.wanted(db, ids)]


def typical_sentences(project: Project | None, count: int) -> list[str]:
    """Unreviewed sentences of the project, at random. The sample's make up for too few."""
    texts = unreviewed_sentences(project, count) if project else []
    spare = (text[a:b] for text, *_ in _reviews(count) for a, b in split(text))
    return random.Random(0).sample([*texts, *islice(spare, count - len(texts))], count)


def _reviews(count: int) -> Iterator[tuple[str, str, date, int]]:
    patterns = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    rng = random.Random(3)
    for number in range(count):
        language = rng.choices(list(_LANGUAGES), list(_LANGUAGES.values()))[0]
        hotel = rng.choice(list(_HOTELS))
        day = date(2026, 12, 20) - timedelta(days=number * 1.5)
        # Something for Trends to find: breakfast goes downhill in the second year.
        chances = _USUAL | _HOTELS[hotel] | {"breakfast": 0.85 if day.year == 2025 else 0.25}
        parts, stars = [], rng.gauss(3.3, 0.4)
        for topic in rng.sample(list(patterns[language]), rng.randint(2, 4)):
            praised = rng.random() < chances.get(topic, 0.65)
            pattern = patterns[language][topic][not praised]
            parts.append(re.sub(r"\{(.*?)\}", lambda m: rng.choice(m[1].split("|")), pattern))
            stars += 0 if topic == "other" else _STARS.get(topic, 0.3) * (0.7 if praised else -1)
        yield (
            ("" if language == "zh" else " ").join(parts),
            hotel,
            day,
            min(max(round(stars), 1), 5),
        )
