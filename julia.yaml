# What NNlib can run on Metal.jl, by version. Read from the packages' sources and Julia's General registry.
# None of it was run on a Mac.

uuids:
  NNlib: 872c559c-99b0-510c-b3b7-b6c96a88d5cd
  Metal: dde4c033-4e86-420c-a63e-0dd931031962
  Flux: 587475ba-b771-5e3f-ad9e-33799f191a9c
  Lux: b2108857-7c20-44ae-9111-449ecde12c47

# The first release of each that has the operation, or that can be installed beside one that has it.
# Flux allows Metal.jl 1 from 0.14.10 on.
convolution:
  # https://github.com/FluxML/NNlib.jl/pull/725 needs https://github.com/JuliaGPU/Metal.jl/pull/854, of Metal.jl
  # 1.10. The NNlib release is inferred: it is the first whose bounds in the registry ask for that Metal.jl.
  {NNlib: "0.9.38", Metal: "1.10", Flux: "0.14.10", julia: "1.10"}
convolution_macos: "14"

operations:
  # https://github.com/FluxML/NNlib.jl/pull/666
  tanh_fast: {NNlib: "0.9.32", Metal: "1.6", Flux: "0.14.10", julia: "1.10"}
  # https://github.com/FluxML/NNlib.jl/pull/704
  scatter: {NNlib: "0.9.36", Metal: "1.6", Flux: "0.14.10", julia: "1.10"}
  # https://github.com/FluxML/NNlib.jl/pull/714, merged just after 0.9.36
  batched_mul: {NNlib: "0.9.37", Metal: "1.6", Flux: "0.14.10", julia: "1.10"}

# What to write in place of a [compat] entry that holds these back.
bounds: {NNlib: "0.9.38", Metal: "1.10", Flux: "0.16", julia: "1.10"}
