"""Scripts that do harm to Risros, and count what is lost."""
