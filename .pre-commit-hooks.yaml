- id: tfdoctor
  name: tfdoctor
  description: Checks that an Apple-silicon Mac would get a working TensorFlow, JAX or NNlib from the project's files.
  language: python
  # With its siblings, so that a lock speaks for its manifest and a file for those that it includes.
  entry: tfdoctor check --with-siblings
  require_serial: true
  verbose: true  # or pre-commit would hide the warnings of a run that passes
  files: >-
    (?ix)(^|/)(
    [^/]*(requirements|constraints)[^/]*\.(txt|in) | requirements/[^/]+\.(txt|in)
    | [^/]*(env|conda|metal|tensorflow|jax)[^/]*\.ya?ml
    | (pyproject|pixi|tfdoctor|pylock(\.[^./]+)?)\.toml | setup\.(cfg|py) | Pipfile(\.lock)? | (uv|poetry)\.lock
    | \.python-version
    | (?-i:(Julia)?(Project|Manifest(-v\d+\.\d+)?)\.toml)
    )$
