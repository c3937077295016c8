"""A change, as the commands of the tool that owns the environment."""
