"""Reads project files: one module for each family of formats. Nothing in them is ever run."""
