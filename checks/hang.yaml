title: TensorFlow hangs
severity: error
about: >-
  A step passed its deadline, and tfdoctor stopped the child. The first import after an install can take a
  minute, while Python compiles modules and macOS scans libraries.
fix: If this machine is only slow, allow more time with --timeout. Otherwise try without the plugin.
wordings:
  probe:
    title: The GPU hangs
    detail: "{what} was still running on the GPU after {seconds} s, and finishes without the plugin."
  jax-probe:
    title: The GPU hangs
    detail: "{what} had not finished on JAX's {backend} backend after {seconds} s."
    fix: If this machine is only slow, allow more time with --timeout. Otherwise run that part on the CPU.
  deadline:
    detail: It was still {doing} after {seconds} s.
    for:
      jax: {title: JAX hangs}
