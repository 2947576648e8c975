"""Uploaded files as files on disk."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.runtime.uploaded_file_manager import UploadedFile

from risros.files import safe_name


@contextmanager
def on_disk(files: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Each in a folder of its own, so that it keeps its name."""
    with TemporaryDirectory(prefix="risros-") as scratch:
        paths = [Path(scratch, str(n), safe_name(file.name)) for n, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
        yield paths
