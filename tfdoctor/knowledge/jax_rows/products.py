"""jax-conv-transpose, jax-einsum and jax-linalg: what a GPU may compute with reduced precision."""

from tfdoctor.knowledge.jax_rows.row import Form, JaxRow

_POSITIVE_DEFINITE = "np.float32(np.cov(draw(8, 16)))"


def _matrix(name: str, code: str, comparable: str = "", **more: str) -> JaxRow:
    inputs = {"a": "draw(8, 8) + 12 * np.eye(8, dtype='float32')", **more}
    numpy = code.replace("jnp.", "np.")
    return JaxRow(
        f"jax-linalg/{name}", f"jnp.linalg.{name}", inputs, code, numpy, "one-product", (), comparable
    )


ROWS = (
    JaxRow(
        "jax-conv-transpose/stride-2",
        "lax.conv_transpose with a stride of 2",
        {"x": "draw(1, 7, 7, 8)", "k": "draw(3, 3, 8, 16)"},
        'y = jax.lax.conv_transpose(x, k, (2, 2), "SAME")',
        """
        wide = np.zeros((1, 16, 16, 8))
        wide[:, 2::2, 2::2] = x
        y = sum(wide[:, r : r + 14, c : c + 14] @ k[r, c] for r, c in np.ndindex(3, 3))
        """,
        "one-product",
        (
            Form(
                "insert-zeros",
                """
                n, h, w, c = x.shape
                x = jnp.stack([x, jnp.zeros_like(x)], 2)
                x = jnp.stack([x, jnp.zeros_like(x)], 4).reshape(n, 2 * h, 2 * w, c)
                pad, layout = [(2, 0), (2, 0)], ("NHWC", "HWIO", "NHWC")
                y = jax.lax.conv_general_dilated(x, k, (1, 1), pad, None, None, layout)
                """,
            ),
        ),
    ),
    JaxRow(
        "jax-conv-transpose/gradient",
        "the gradient of a convolution with a stride of 2",
        {"x": "draw(2, 4, 9, 9)", "k": "draw(8, 4, 3, 3)", "g": "draw(2, 8, 4, 4)"},
        'y = jax.grad(lambda x: (jax.lax.conv(x, k, (2, 2), "VALID") * g).sum())(x)',
        """
        y = np.zeros(x.shape)
        for r, c in np.ndindex(3, 3):
            y[:, :, r : r + 7 : 2, c : c + 7 : 2] += np.einsum("nohw,oi->nihw", g, k[:, :, r, c])
        """,
        "one-product",
        (
            Form(
                "stride-by-slicing",
                """
                def conv(x):
                    full = jax.lax.conv(x, k, (1, 1), "VALID")
                    return jax.lax.slice(full, (0, 0, 0, 0), full.shape, (1, 1, 2, 2))
                y = jax.grad(lambda x: (conv(x) * g).sum())(x)
                """,
            ),
        ),
    ),
    JaxRow(
        "jax-conv-transpose/one-axis",
        "lax.conv_transpose along one axis",
        {"x": "draw(2, 5, 4)", "k": "draw(3, 4, 6)"},
        'y = jax.lax.conv_transpose(x, k, (3,), "VALID")',
        'y = np.einsum("nwi,kio->nwko", x, k[::-1]).reshape(2, 15, 6)',
        "one-product",
        only_thorough=True,
    ),
    JaxRow(
        "jax-einsum/two-axes",
        'the einsum "ijklm,ijk->lmk"',
        {"a": "draw(2, 3, 4, 5, 6)", "b": "draw(2, 3, 4)"},
        'y = jnp.einsum("ijklm,ijk->lmk", a, b)',
        'y = np.einsum("ijklm,ijk->lmk", a, b)',
        "one-product",
        (Form("multiply-and-sum", "y = (a * b[..., None, None]).sum((0, 1)).transpose(1, 2, 0)"),),
    ),
    JaxRow(
        "jax-einsum/attention",
        "the einsums of attention",
        dict.fromkeys("qkv", "draw(2, 6, 3, 8)"),
        """
        scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) / 8
        y = jnp.einsum("bhqk,bkhd->bqhd", scores, v)
        """,
        'y = np.einsum("bqhd,bkhd,bkhe->bqhe", q, k, v) / 8',
        "products",
        (
            Form(
                "multiply-and-sum",
                """
                scores = (q[:, :, None] * k[:, None]).sum(-1) / 8
                y = (scores[..., None] * v[:, None]).sum(2)
                """,
            ),
        ),
    ),
    JaxRow(
        "jax-einsum/projection",
        'the einsum "bqhd,hdm->bqm"',
        {"a": "draw(2, 6, 3, 8)", "b": "draw(3, 8, 10)"},
        'y = jnp.einsum("bqhd,hdm->bqm", a, b)',
        'y = np.einsum("bqhd,hdm->bqm", a, b)',
        "one-product",
        (Form("flatten", "y = a.reshape(*a.shape[:2], -1) @ b.reshape(-1, b.shape[-1])"),),
        only_thorough=True,
    ),
    _matrix("inv", "y = jnp.linalg.inv(a)"),
    _matrix("solve", "y = jnp.linalg.solve(a, b)", b="draw(8, 8)"),
    _matrix("cholesky", "y = jnp.linalg.cholesky(a)", a=_POSITIVE_DEFINITE),
    # An eigenvector's sign is free, so the vectors are judged by the matrix that they rebuild.
    _matrix("eigh", "y = jnp.linalg.eigh(a)", "w, v = y\ny = w, (v * w) @ v.T", a=_POSITIVE_DEFINITE),
)
