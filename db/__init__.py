"""Tables, migrations and queries. Takes and returns the types of `core`."""
