"""Judges a setup: the runner, the order of causes, and the checks that all stacks share. It runs nothing."""
