"""The part of a plan that concerns JAX. Loaded only for an environment that holds it."""
