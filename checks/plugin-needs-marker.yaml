title: Linux and Windows can't install this project
severity: warning
about: >-
  tensorflow-metal, jax-metal and its successors exist only for macOS. A project that requires one everywhere
  fails to install on Linux and Windows, which usually includes its CI. If only Macs install the project,
  ignore this check.
fix: Add a marker that limits the plugin to Macs.
wordings:
  unmarked:
    detail: It requires {package} on every system, and that exists only for macOS.
