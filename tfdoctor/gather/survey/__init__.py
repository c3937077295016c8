"""Finds the Python environments of this machine, without starting any."""
