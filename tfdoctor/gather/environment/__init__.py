"""Reads an environment: its machine, interpreter, packages and binaries, and runs the worker in it."""
