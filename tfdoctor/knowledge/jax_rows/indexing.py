"""jax-scatter. A row that sets has no index twice: which update wins is then a device's own choice."""

from tfdoctor.knowledge.jax_rows.row import Form, JaxRow

_REPEATED = {"x": "draw(12, 8)", "i": "np.int32([3, 7, 3, 0, 11, 3, 7])", "v": "draw(7, 8)"}
_HITS = "hit = (i[:, None] == jnp.arange(len(x)))[:, :, None]"

ROWS = (
    JaxRow(
        "jax-scatter/set-slices",
        "x.at[:, i].set(v)",
        {"x": "draw(10, 100, 4)", "i": "np.int32([60, 5, 17])", "v": "draw(10, 3, 4)"},
        "y = x.at[:, i].set(v)",
        "y = x.copy()\ny[:, i] = v",
        forms=(
            Form(
                "mask",
                """
                hit = (i[:, None] == jnp.arange(x.shape[1]))[:, :, None]
                y = jnp.where(hit.any(0), jnp.where(hit, v[:, :, None], 0).sum(1), x)
                """,
            ),
        ),
    ),
    JaxRow(
        "jax-scatter/set-elements",
        "x.at[i, j].set(v)",
        {"x": "draw(9, 7)", "i": "np.int32([8, 0, 4, 4])", "j": "np.int32([1, 6, 2, 5])", "v": "draw(4)"},
        "y = x.at[i, j].set(v)",
        "y = x.copy()\ny[i, j] = v",
        forms=(
            Form(
                "mask",
                """
                rows, columns = jnp.indices(x.shape)[..., None]
                hit = (rows == i) & (columns == j)
                y = jnp.where(hit.any(-1), jnp.where(hit, v, 0).sum(-1), x)
                """,
            ),
        ),
    ),
    JaxRow(
        "jax-scatter/add-repeated",
        "x.at[i].add(v) with repeated indices",
        _REPEATED,
        "y = x.at[i].add(v)",
        "y = x.copy()\nnp.add.at(y, i, v)",
        forms=(Form("mask", f"{_HITS}\ny = x + jnp.where(hit, v[:, None], 0).sum(0)"),),
    ),
    JaxRow(
        "jax-scatter/max-repeated",
        "x.at[i].max(v)",
        _REPEATED,
        "y = x.at[i].max(v)",
        "y = x.copy()\nnp.maximum.at(y, i, v)",
        forms=(Form("mask", f"{_HITS}\ny = jnp.where(hit, jnp.maximum(v[:, None], x), x).max(0)"),),
        only_thorough=True,
    ),
    JaxRow(
        "jax-scatter/embedding-gradient",
        "the gradient of an embedding",
        _REPEATED,
        "y = jax.grad(lambda x: (x[i] * v).sum())(x)",
        "y = np.zeros_like(x)\nnp.add.at(y, i, v)",
        forms=(Form("mask", f"{_HITS}\ny = jax.grad(lambda x: (jnp.where(hit, x, 0).sum(1) * v).sum())(x)"),),
        only_thorough=True,
    ),
)
