title: The GPU dropped some of its work
severity: error
about: >-
  macOS prints this when the GPU fails to run a batch of commands. TensorFlow raises nothing and goes on
  with whatever was in memory, so later results can't be trusted.
fix: Close other programs that use the GPU, or restart the Mac. No cure is confirmed.
wordings:
  probe:
    detail: Metal reported a failed command buffer during {what}, and the program went on as if it had run.
  probe-stopped:
    detail: During {what}, Metal began to ignore this process's work, so the probes were stopped.
    fix: Restart the Mac and probe again. That cure is not confirmed.
  log:
    detail: Metal reported a failed command buffer, and TensorFlow went on as if it had run.
patterns:
  - line: 'command buffer exited with error status'
  - line: 'The Metal Performance Shaders operations encoded on it may not have completed'
  - line: 'Execution of the command buffer was aborted due to an error'
  - line: '\bkIO(?:GPU|Accel)CommandBufferCallbackError'
  - line: 'victim of GPU error/recovery'
  - line: 'for causing prior/excessive GPU errors'
sources:
  - https://github.com/tensorflow/tensorflow/issues/57058
