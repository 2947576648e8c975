"""The screens and their widgets: layout and wiring only."""
