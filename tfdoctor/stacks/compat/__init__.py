"""The compatibility table of both stacks, for a terminal, for the docs and for scripts."""
