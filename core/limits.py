"""The sizes past which input is refused. All are well above real use."""

FILE_BYTES = 2_000_000_000
"""A file, and all that an archive unpacks to."""
WORKBOOK_BYTES = 500_000_000
"""A workbook or a spaCy file once unpacked, since these are read whole."""
WORKBOOK_CELLS = 20_000_000
VECTOR_FILE_BYTES = 20_000_000_000
"""A compressed file of word vectors once decompressed."""
ARCHIVE_FILES = 100_000
LINE_CHARACTERS = 20_000_000
"""A line of a text file, or an item of a JSON or XML file."""
REVIEW_CHARACTERS = 100_000
COLUMNS = 2_000
NESTING = 64
"""Levels of JSON or XML."""
