"""The names of the distributions and modules that make up the TensorFlow and JAX stacks."""

PLUGIN = "tensorflow-metal"

# Each of these installs the `tensorflow` module, or forwards to one that does.
TENSORFLOWS = (
    "tensorflow",
    "tensorflow-macos",
    "tensorflow-cpu",
    "tensorflow-gpu",
    "tensorflow-intel",
    "tensorflow-aarch64",
    "tensorflow-cpu-aws",
    "tensorflow-rocm",
    "intel-tensorflow",
    "tf-nightly",
    "tf-nightly-cpu",
    "tf-nightly-macos",
    "tf-nightly-intel",
)
KERASES = ("keras", "keras-nightly")

# Released in step with TensorFlow's minor version.
COMPANIONS = ("tf-keras", "tensorflow-text")

# Compiled against, or generated for, one TensorFlow: the table holds their true bounds.
BOUNDED = ("numpy", "protobuf", "keras", "ml-dtypes")

JAX_METAL = "jax-metal"
# Apple's own, then its successors.
JAX_PLUGINS = (JAX_METAL, "jax-mps", "metaljax", "applejax")
JAX_MEMBERS = ("jax", "jaxlib", *JAX_PLUGINS)
# Each keeps raising its floor under JAX, and has earlier releases that take an older one.
JAX_LIBRARIES = (
    *("blackjax", "chex", "diffrax", "distrax", "dm-haiku", "equinox", "flax", "jaxopt", "lineax"),
    *("numpyro", "optax", "optimistix", "orbax-checkpoint"),
)
# Popular advice has people delete this file, to hide a fault of jaxlib on Windows.
CUDA_PRNG = "jaxlib/cuda_prng.py"

MEMBERS = frozenset((*TENSORFLOWS, *KERASES, *COMPANIONS, *BOUNDED, PLUGIN, "h5py", "grpcio", *JAX_MEMBERS))

# Modules that `import tensorflow` or `import jax` needs, and the distributions that may provide each.
MODULES = {
    "tensorflow": TENSORFLOWS,
    "keras": KERASES,
    "tf_keras": ("tf-keras", "tf-keras-nightly"),
    "numpy": ("numpy",),
    "ml_dtypes": ("ml-dtypes",),
    "h5py": ("h5py",),
    "absl": ("absl-py",),
    "jax": ("jax",),
    "jaxlib": ("jaxlib",),
}


def may_be_plugin(name: str) -> bool:
    """Apple's plugin and the community's, whose names differ but all say Metal."""
    return "metal" in name and ("tensorflow" in name or "pluggable" in name)


def is_member(name: str) -> bool:
    return name in MEMBERS or may_be_plugin(name)
