"""Judges the JAX probes: `reader` each attempt, `verdicts` each row, and `schedule` what to run next."""
