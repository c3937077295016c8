"""Reads saved reports, which are other people's text."""
