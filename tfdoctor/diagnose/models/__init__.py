"""Judges the runs of the user's own model: `readers` each step, and `schedule` says what to run next."""
