"""What a user can do, each written once, and the command line."""

import gc
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
"""The folder that holds `core`, `db` and `pages`: inside the package when installed."""

if str(APP) not in sys.path[:1]:
    sys.path.insert(0, str(APP))

# At its default pace, the collector spends a fifth of an import rescanning torch's objects.
gc.set_threshold(100_000)
# A save gives up Python's lock at each query, and by default waits 5 ms to have it back.
sys.setswitchinterval(0.001)
