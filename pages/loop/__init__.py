"""The main loop: start, load, browse, annotate, train."""
