"""Takes out of the facts whatever would say whose machine they are from."""
