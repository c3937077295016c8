"""Saved reports: takes out what is personal before one is saved, and reads one back."""
