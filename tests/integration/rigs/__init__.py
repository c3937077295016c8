"""Real environments, installers and devices for the tests. Each is built once, and kept in the cache."""
