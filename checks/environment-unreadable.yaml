title: The environment is damaged
severity: error
about: >-
  A file that should be there is gone or corrupt. Downloads that were cut short, full disks and cloud-synced
  folders do that. A virtual environment also dies when the Python that it was made from is upgraded or
  removed.
fix: Uninstall the damaged package, and install it again.
how: "`tfdoctor fix` does that, or makes a new environment if Python itself is damaged."
wordings:
  gutted:
    title: Some of a package's files are missing
    detail: "{owners} is listed as installed, but some of its code is gone."
  interpreter:
    title: This environment's Python can't run
    detail: "{python} {problem}."
    fix: Make a new environment. To examine one that was copied from a Mac, add `--platform macos-arm64`.
  start-up:
    title: This environment's Python fails as it starts
    detail: "{python} {problem}."
    fix: >-
      Look in its site-packages for a sitecustomize.py or a .pth file, and move it away. Run `unset
      PYTHONHOME PYTHONPATH` too: either can hide Python's own modules.
  python-home:
    title: PYTHONHOME keeps this Python from starting
    detail: >-
      It is set to {python_home}, so Python looks for its standard library there and not in its own
      folder. {python} {problem}.
    fix: Unset it, and take it out of your shell's start-up file.
  interpreter-elsewhere:
    title: This environment's Python does not run here
    severity: info
    detail: "{python} {problem}. Only its files were examined."
    fix: If it does not run on the Mac either, make a new environment.
  metadata:
    title: The record of an installed package is corrupt
    detail: "{package} {problem}, so installers can't tell what it is or needs."
    fix: Delete its .dist-info folder in {folder}, and install it again.
  other-metadata:
    title: The record of an installed package is corrupt
    severity: warning
    detail: "{package} {problem}. Your code may still run, but installers can stumble over it."
    fix: Delete its .dist-info folder in {folder}, and install it again.
  binary:
    title: A native library is damaged
    detail: "{file}: {problem}."
  plugin-gone:
    title: The plugin is listed as installed, but its library is missing
    detail: "{package} has no library on disk, so TensorFlow will use only the CPU."
  altered:
    title: The plugin has changed since it was installed
    severity: warning
    detail: "{file} does not match its checksum. Unless you patched it, it is corrupt."
