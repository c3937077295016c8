"""The checks for JAX. Loaded only for an environment that holds it."""
