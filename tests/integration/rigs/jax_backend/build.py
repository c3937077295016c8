"""Real JAX with and without the test backend, installed once for each state of its sources."""

from __future__ import annotations

import hashlib
import shutil
import tempfile
from pathlib import Path

from tests.integration.rigs.device.build import made_once
from tests.integration.rigs.environments import Environment, shared_environment
from tests.support import CACHE

BEST_PIN, NEWEST = "0.5.0", "newest"
PACKAGE = Path(__file__).parent / "package"
_OWN_NAME = "stand-in-backend==1.0"


def jax_environment(jax=BEST_PIN) -> Environment:
    """Plain JAX. Shared: `copy` it before changing it."""
    if jax == NEWEST:
        return shared_environment("3.13", "jax")
    return shared_environment("3.11", f"jax=={jax}", f"jaxlib=={jax}")


def metal_environment(jax=BEST_PIN, posing_as=_OWN_NAME, base=None) -> Environment:
    """JAX, or a copy of the shared environment `base`, with the backend. Shared too."""
    base = base or jax_environment(jax)
    sources = [path.read_text() for path in sorted(PACKAGE.rglob("*")) if path.suffix in (".py", ".toml")]
    digest = hashlib.sha256(repr((base.root.name, posing_as, sources)).encode()).hexdigest()[:12]
    return Environment(
        made_once(CACHE / f"test-jax-{digest}", lambda root: install_backend(base.copy(root), posing_as))
    )


def install_backend(environment, posing_as=_OWN_NAME) -> Environment:
    """`posing_as` is the name and version in its metadata, such as "jax-metal==0.1.1"."""
    name, version = posing_as.split("==")
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(PACKAGE, Path(folder) / "package")
        project = (source / "pyproject.toml").read_text()
        project = project.replace('"stand-in-backend"', f'"{name}"').replace('"1.0"', f'"{version}"')
        (source / "pyproject.toml").write_text(project)
        return environment.install("--no-deps", source)
