"""A script for an environment with JAX. It runs code as a user would paste it, and prints its errors."""

import inspect
import json
import sys

import jax
import numpy


def error_of(program, code):
    names = {}
    exec(program, names)
    workload, inputs = names["workload"], names["inputs"]()
    parameters = list(inspect.signature(workload).parameters)

    def pasted(*arrays):
        scope = {"jax": jax, "jnp": jax.numpy, **dict(zip(parameters, arrays))}
        exec(code, scope)
        return scope["y"]

    def parts(result):
        return jax.tree_util.tree_leaves(names.get("comparable", lambda y: y)(jax.device_get(result)))

    # A form goes into a jitted function, which also saves compiling each of its ops.
    got = parts((pasted if "default_device" in code else jax.jit(pasted))(*map(jax.device_put, inputs)))
    with jax.default_device(jax.devices("cpu")[0]):
        wanted = parts(jax.jit(workload)(*inputs))
    assert list(map(numpy.shape, got)) == list(map(numpy.shape, wanted)), code
    pairs = [(a.astype(complex), b.astype(complex)) for a, b in zip(got, wanted)]
    return max(float(abs(a - b).max() / abs(b).max()) for a, b in pairs)


if __name__ == "__main__":
    jobs = json.load(sys.stdin)
    for line in jobs[0]["code"].splitlines():
        if line.startswith("jax.config"):  # a fix says to put it straight after the import
            exec(line)
    print(json.dumps([error_of(**job) for job in jobs]))
