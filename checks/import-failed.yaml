title: TensorFlow fails at import
severity: error
about: >-
  The import, or one of the first calls after it, raised an exception that matches no known cause. The
  finding holds the exception, the end of the output, and whether hiding the plugin helps.
fix: Start from the exception. A new environment rules out a damaged one.
wordings:
  jax-xla-flags:
    title: XLA_FLAGS holds a flag that this JAX does not have
    detail: JAX ends the process when it meets one. Flags come and go between its releases.
    fix: Take that flag out, here and in your shell's start-up file, or unset the variable.
  import:
    detail: It raised an exception that tfdoctor does not recognise.
    for:
      jax: {title: JAX fails at import}
  later-step:
    title: TensorFlow imports, but fails at once
    detail: While {doing}, it raised an exception that tfdoctor does not recognise.
    for:
      jax: {title: "JAX imports, but fails at once"}
