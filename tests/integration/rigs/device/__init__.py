"""The test GPU: a real TensorFlow PluggableDevice named METAL. See docs/test-gpu.md."""

from tests.integration.rigs.device.build import cpu_environment, gpu_environment, plugin_library
from tests.integration.rigs.device.fault_specs import faults

__all__ = ["cpu_environment", "faults", "gpu_environment", "plugin_library"]
