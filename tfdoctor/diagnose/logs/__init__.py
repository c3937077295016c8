"""Finds the cards' patterns in a program's output, and names their causes."""
