"""jax-scan."""

from tfdoctor.knowledge.jax_rows.row import Form, JaxRow

_RECURRENT = {"h": "draw(4, 8)", "xs": "draw(6, 4, 8)", "w": "draw(8, 8) / 4"}
_PRODUCT = "def product(xs, h=1.0):\n    for x in xs:\n        h = h * x\n    return h\n"


def _loop(step: str, library: str = "jnp") -> str:
    return f"ys = []\nfor x in xs:\n    h = {step}\n    ys.append(h)\ny = h, {library}.stack(ys)"


ROWS = (
    JaxRow(
        "jax-scan/three-floats",
        "lax.scan over three numbers",
        {"h": "np.float32(0.5)", "xs": "np.float32([1, 2, 4])"},
        "y = jax.lax.scan(lambda h, x: (h + x, h + x), h, xs)",
        _loop("h + x", "np"),
        forms=(Form("python-loop", _loop("h + x")),),
    ),
    JaxRow(
        "jax-scan/recurrent",
        "a recurrent layer in lax.scan",
        _RECURRENT,
        "y = jax.lax.scan(lambda h, x: (jnp.tanh(h @ w + x),) * 2, h, xs)",
        _loop("np.tanh(h @ w + x)", "np"),
        "products",
        (Form("python-loop", _loop("jnp.tanh(h @ w + x)")),),
    ),
    JaxRow(
        "jax-scan/gradient",
        "the gradient of lax.scan",
        {"xs": "1 + draw(5) / 8"},
        "y = jax.grad(lambda xs: jax.lax.scan(lambda h, x: (h * x, None), 1.0, xs)[0])(xs)",
        "y = xs.prod() / xs",
        forms=(Form("python-loop", f"{_PRODUCT}y = jax.grad(product)(xs)"),),
        only_thorough=True,
    ),
)
