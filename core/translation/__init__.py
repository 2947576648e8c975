"""Translating labelled sentences, and carrying their targets over."""
