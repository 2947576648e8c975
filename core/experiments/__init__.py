"""The Lab's experiments: saved specifications, their runs, and their tables and charts."""
