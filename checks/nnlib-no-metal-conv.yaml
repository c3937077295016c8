title: This NNlib has no convolution for Metal
severity: error
about: >-
  Flux's Conv layers call NNlib, which long had no Metal code for them, so it fell back to CPU code that
  reads the GPU's array one number at a time. Dense layers work. 2-D convolution came with Metal.jl 1.10,
  which needs macOS 14, and the NNlib of July 2026. Allowing scalar indexing is no cure: it is far slower
  than the CPU.
fix: Update NNlib and Metal, and see that [compat] in Project.toml lets them move.
wordings:
  project:
    detail: >-
      With NNlib {nnlib} and Metal.jl {metal}, a Conv layer on the GPU stops with "Scalar indexing is
      disallowed", while Dense layers work. 2-D convolution needs NNlib {needs_nnlib} and Metal.jl {needs_metal}.
  project-compat:
    title: "[compat] keeps NNlib from running convolution on Metal"
    detail: >-
      A Conv layer on the GPU will stop with "Scalar indexing is disallowed". 2-D convolution needs NNlib
      {needs_nnlib} and Metal.jl {needs_metal}, which Pkg can't install with {held_back_by}.
  project-macos:
    title: NNlib has no convolution for Metal on macOS {macos}
    detail: It came with Metal.jl {needs_metal}, which needs macOS {needs} or later.
    fix: Update macOS, in System Settings under Software Update, or keep Conv layers on the CPU.
  log:
    detail: >-
      It fell back to CPU code, which may not read a GPU array. 2-D convolution needs Metal.jl 1.10 or
      later; keep other convolutions on the CPU.
patterns:
  - line: 'Scalar indexing is disallowed'
    context: 'im2col'
  - line: 'Scalar indexing is disallowed'
    context: 'DenseConvDims'
  - line: 'Scalar indexing is disallowed'
    context: 'conv_direct'
  - line: 'Performing scalar indexing'
    context: 'im2col'
  - line: 'cannot take the CPU address of a'
    context: 'im2col'
sources:
  - https://github.com/FluxML/Flux.jl/issues/2278
