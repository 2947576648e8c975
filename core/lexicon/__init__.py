"""Lexicons: lists of words and phrases that praise or criticise."""
