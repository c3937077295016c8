"""Holds uv to the releases that compat.yaml knows, so that a new one on the index changes no test."""

import functools
import hashlib
import os

from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN, load_compat
from tfdoctor.stacks.jax import table as jax_table
from tfdoctor.stacks.jax.found import JAX_MEMBERS


@functools.cache
def within_the_table(folder):
    """Options for `uv pip`. The date is not enough: a mirror may show a release days after its upload."""
    table = load_compat()
    builds = {name: table.builds(name, "arm64") for name in (*MAC_TENSORFLOWS, PLUGIN)}
    builds |= {name: jax_table.builds(table, name) for name in JAX_MEMBERS}
    text = "".join(
        f"{name}<={max(each.version for each in known if not each.version.is_prerelease)}\n"
        for name, known in builds.items()
    )
    text += "setuptools<82\n"  # or TensorBoard is broken in every environment
    path = folder / f"ceilings-{hashlib.sha256(text.encode()).hexdigest()[:12]}.txt"
    folder.mkdir(parents=True, exist_ok=True)
    own = path.with_suffix(f".{os.getpid()}")  # another worker may be reading it
    own.write_text(text)
    own.replace(path)
    return "--exclude-newer", table.measured, "--constraints", path
