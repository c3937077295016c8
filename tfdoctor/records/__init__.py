"""Frozen records: facts, findings and the report."""
