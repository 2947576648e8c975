"""Passing the reason for a CPU fallback from the worker to the pages, which do not import torch."""

from contextlib import suppress
from pathlib import Path

from core.errors import UserError
from risros import home


def record_fallback_notice() -> None:
    """Select this process's device, and store why it is not the GPU, if the machine has one."""
    from core.tagger.device import select_device

    with suppress(UserError, OSError):  # Each job reports an invalid device or a full disk itself.
        _get_notice_path().unlink(missing_ok=True)
        if notice := select_device().fallback_notice:
            _get_notice_path().write_text(notice, "utf-8")


def read_fallback_notice() -> str | None:
    try:
        return _get_notice_path().read_text("utf-8")
    except FileNotFoundError:
        return None


def _get_notice_path() -> Path:
    return home.folder() / "device-notice.txt"
