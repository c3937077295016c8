title: This pair loads, but is not known to work
severity: warning
about: >-
  The plugin finds all that it needs in this TensorFlow, but the table holds no public report of the two
  working together. They may well work.
fix: Move to a pair that is reported to work, or compare your results with the CPU's.
wordings:
  project-newer:
    title: This pair is newer than tfdoctor's table
    detail: >-
      The table of {date} does not know TensorFlow {tensorflow} with {plugin}. The nearest pair before it
      loads.
  project-unpinned:
    title: Nothing here pins TensorFlow
    detail: >-
      It asks for {plugin}, so another package must bring TensorFlow. That is usually the newest one, which
      the plugin can't load. `--resolve` tells which a Mac gets.
  no-report:
    detail: The table has no report of TensorFlow {tensorflow} with {plugin}.
  other-plugin:
    detail: "{plugin} is not Apple's plugin, and the table has no report of it with TensorFlow {tensorflow}."
    fix: Compare your results with the CPU's.
