"""The HTTP API, which the app serves under /api."""
