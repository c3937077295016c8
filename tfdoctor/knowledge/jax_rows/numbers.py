"""jax-lgamma, jax-dtypes and jax-random."""

import math

from tfdoctor.knowledge.jax_rows.row import Draws, Form, JaxRow

_STIRLING = """\
def lgamma(x):  # Stirling's series, for x > 0
    z = x + 4
    series = (z - 0.5) * jnp.log(z) - z + 1 / (12 * z) - 1 / (360 * z**3)
    return series + 0.9189385 - jnp.log(x * (x + 1) * (x + 2) * (x + 3))
"""
_POSITIVE = {"x": "np.linspace(0.25, 8, 32, dtype='float32')"}
_COMPLEX = dict.fromkeys("abcd", "draw(16)")


def _sampler(name: str, arguments: str, draws: Draws, only_thorough: bool = False) -> JaxRow:
    code = f"keys = jax.random.split(key, 3)\ny = jax.vmap(lambda k: jax.random.{name}(k, {arguments}))(keys)"
    key = {"key": "np.uint32([0, 7])"}
    return JaxRow(
        f"jax-random/{name}", f"jax.random.{name}", key, code, None, draws=draws, only_thorough=only_thorough
    )


ROWS = (
    JaxRow(
        "jax-lgamma/gammaln",
        "jax.scipy.special.gammaln",
        _POSITIVE,
        "y = jax.scipy.special.gammaln(x)",
        "y = np.vectorize(math.lgamma)(x)",
        forms=(Form("stirling", f"{_STIRLING}y = lgamma(x)"),),
    ),
    JaxRow(
        "jax-lgamma/binomial",
        "jax.scipy.stats.binom.logpmf",
        {"k": "np.float32([0, 1, 3, 6])", "n": "np.float32(6)", "p": "np.float32(0.375)"},
        "y = jax.scipy.stats.binom.logpmf(k, n, p)",
        "y = np.log([math.comb(6, int(j)) * p**j * (1 - p) ** (n - j) for j in k])",
        forms=(
            Form(
                "stirling",
                f"{_STIRLING}ways = lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)\n"
                "y = ways + k * jnp.log(p) + (n - k) * jnp.log(1 - p)",
            ),
        ),
    ),
    JaxRow(
        "jax-lgamma/gradient",
        "the gradient of gammaln",
        _POSITIVE,
        "y = jax.grad(lambda x: jax.scipy.special.gammaln(x).sum())(x)",
        "y = np.array([math.lgamma(v + 1e-6) - math.lgamma(v - 1e-6) for v in x.tolist()]) / 2e-6",
        forms=(Form("stirling", f"{_STIRLING}y = jax.grad(lambda x: lgamma(x).sum())(x)"),),
        only_thorough=True,
    ),
    JaxRow(
        "jax-dtypes/bfloat16",
        "a product in bfloat16",
        {"a": "draw(8, 16)", "b": "draw(16, 8)"},
        "y = a.astype(jnp.bfloat16) @ b.astype(jnp.bfloat16)",
        "y = a @ b",
        "products",
        (Form("float32", "y = a.astype(jnp.float32) @ b.astype(jnp.float32)"),),
        dtype="bfloat16",
    ),
    JaxRow(
        "jax-dtypes/complex",
        "a product of complex numbers",
        _COMPLEX,
        "y = (a + 1j * b) * (c + 1j * d)",
        "y = (a + 1j * b) * (c + 1j * d)",
        forms=(Form("real-parts", "y = a * c - b * d, a * d + b * c  # real and imaginary"),),
        comparable="y = y if isinstance(y, tuple) else (y.real, y.imag)",
        dtype="complex64",
        rare=True,
    ),
    JaxRow(
        "jax-dtypes/float64",
        "a division in float64",
        {"x": "draw(16)"},
        "y = x.astype(jnp.float64) / 3 + 1e-9",
        "y = x.astype(np.float64) / 3 + 1e-9",
        "float64",
        dtype="float64",
        rare=True,
    ),
    JaxRow(
        "jax-dtypes/fft",
        "jnp.fft.fft",
        {"x": "draw(32)"},
        "y = jnp.fft.fft(x)",
        "y = np.fft.fft(x)",
        dtype="complex64",
        rare=True,
        only_thorough=True,
    ),
    _sampler("uniform", "(4096,)", Draws(0.5, math.sqrt(1 / 12))),
    _sampler("normal", "(4096,)", Draws(0.0, 1.0)),
    _sampler("bernoulli", "0.25, (4096,)", Draws(0.25, math.sqrt(3 / 16), 10 / 16), only_thorough=True),
)
