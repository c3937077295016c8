title: TensorFlow will fail at import
severity: error
about: >-
  `import tensorflow` loads every plugin, and fails if one fails. The plugin calls TensorFlow's internal
  C++ functions, which change between releases, yet it declares no TensorFlow requirement, so no installer
  prevents a bad pair. tfdoctor reads both sets of binaries and does the loader's work. Linking the renamed
  library under its old name does not help: symbols are missing as well.
fix: Install a TensorFlow that the plugin fits, or remove the plugin and use the CPU.
wordings:
  table-library:
    detail: "{plugin} needs a library that TensorFlow {tensorflow} no longer has."
    for:
      project: {title: TensorFlow will fail at import on a Mac}
  table-symbols:
    detail: "{plugin} was built for another TensorFlow, and can't load into {tensorflow}."
    for:
      project: {title: TensorFlow will fail at import on a Mac}
  library:
    detail: "{plugin} needs the library {first_missing}, which TensorFlow {tensorflow} does not provide under that name."
  symbols:
    detail: >-
      {plugin} was built for another TensorFlow. It needs {missing_count} symbols that TensorFlow
      {tensorflow} does not have, starting with {first_missing}.
  symbol:
    detail: >-
      {plugin} was built for another TensorFlow. It needs 1 symbol that TensorFlow {tensorflow} does not
      have: {first_missing}.
  log:
    title: TensorFlow fails at import
    detail: The plugin needs a symbol or a library that this TensorFlow does not have.
  log-symbol:
    title: The Metal plugin does not fit this TensorFlow
    detail: "It needs the symbol {first_missing}, which this TensorFlow lacks, so the import fails."
  log-library:
    title: The Metal plugin does not fit this TensorFlow
    detail: "It needs the library {first_missing}, which was not found, so the import fails."
  log-renamed:
    title: The Metal plugin does not fit this TensorFlow
    detail: >-
      The error points to TensorFlow {tensorflow} with tensorflow-metal {plugin}. The plugin needs a library
      that TensorFlow renamed in 2.20, so the import fails.
  log-pair:
    title: The Metal plugin does not fit this TensorFlow
    detail: >-
      The error points to TensorFlow {tensorflow} with tensorflow-metal {plugin}. The plugin was built for
      another TensorFlow, so the import fails.
patterns:
  - line: 'metal_plugin[^\n]{0,40}?[):] (?:symbol not found|undefined symbol|library not loaded|cannot open shared object)'
  - line: 'tensorflow-plugins[^\n]{0,200}(?:symbol not found|undefined symbol|library not loaded|cannot open shared object)'
  - line: 'symbol lookup error[^\n]{0,500}(?:tensorflow-plugins|metal_plugin)'
  - line: '(?:symbol not found|library not loaded):.{1,400}?Referenced from:.{1,400}?libmetal_plugin'
  - line: '^(?:(?!dlopen)[^\n]){0,300}Library not loaded: ''?@rpath/_pywrap_tensorflow_internal\.so'
  - line: 'symbol not found(?: in flat namespace)?[:\s''(]{1,4}_TF_(?:GetInputPropertiesList|AssignUpdateVariable)'
  - line: 'NotFoundError: dlopen\([^()]{0,600}libmetal_plugin(?![^()]{0,40}\): (?:tried|no suitable|malformed))'
  - line: '^(?:(?!dlopen|dyld)[^\n]){0,100}symbol not found[^\n]{0,30}__ZN(?:3tsl|10tensorflow)(?:8internal10LogMessage|16TensorShapeProto)'
  - line: 'tensorflow-plugins/\.\./_solib_darwin'
  - line: '^(?:(?!dlopen|dyld)[^\n]){0,100}symbol not found: __Z\w+ Expected in:.{0,400}?/_pywrap_tensorflow_internal'
  # A path that was cut out of the message.
  - line: 'NotFoundError: dlopen\([^()/\w]{0,10}(?:, \w{1,8})?\):? symbol not found[^\n]{0,30}__ZN(?:3tsl|10tensorflow)(?:8internal10LogMessage|16TensorShapeProto)'
sources:
  - https://github.com/tensorflow/tensorflow/issues/84167
  - https://github.com/tensorflow/tensorflow/issues/81987
  - https://github.com/tensorflow/tensorflow/pull/126360
