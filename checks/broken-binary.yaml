title: A native library fails to load
severity: error
about: >-
  A compiled module that TensorFlow imports, such as grpcio, h5py or NumPy's BLAS, lacks a library or a
  symbol. That is common when it was built from source, or when conda and pip packages are mixed.
fix: Remove the package that the message names, and install it again from a wheel.
wordings:
  log:
    detail: A compiled module that TensorFlow imports lacks a library or a symbol.
    for:
      jax:
        detail: A compiled module that JAX imports lacks a library or a symbol.
  log-package:
    title: "{package} has a native library that fails to load"
    detail: >-
      It lacks a library or a symbol. That is usual when it was compiled on this machine, or built for
      other versions of the packages around it.
  log-io:
    title: tensorflow-io could not load its native library
    severity: warning
    detail: Each release fits one TensorFlow. The import goes on, and its file systems and ops fail later.
    fix: Install the tensorflow-io that was made for your TensorFlow, or remove it if nothing needs it.
patterns:
  - line: 'dlopen\([^()]{1,600}\): (?:(?:weak-def )?symbol not found|library not loaded|malformed|code signature|tried:|no suitable image|image not found)'
  - line: '(?:Import|NotFound|OS)Error: [^\n]{0,500}undefined symbol'
  - line: '(?:Import|NotFound|OS)Error: [^\n]{0,500}cannot open shared object file'
  - line: '(?:Import|NotFound|OS)Error: [^\n]{0,500}file too short'
  - line: '(?:Import|NotFound|OS)Error: [^\n]{0,500}DLL load failed'
  - line: 'symbol not found in flat namespace'
  - line: 'Library not loaded: \S{0,200}lib(?:c?blas|lapack|openblas|gfortran|hdf5)'
  - line: 'dyld(?:\[\d+\])?: Symbol not found'
  - line: 'dyld(?:\[\d+\])?: Library not loaded'
  - line: 'malformed trie child'
  - line: 'Importing the numpy C-extensions failed'
  - line: 'Referenced from: .{0,300}?-packages/(?:tensorflow_\w+|jaxlib|grpc|h5py|ml_dtypes)/'
  - line: 'NotFoundError: [^\n]{0,500}\.(?:dylib|so) not found'
  - line: 'unable to load libtensorflow_io'
    wording: log-io
sources:
  - https://github.com/grpc/grpc/issues/25082
