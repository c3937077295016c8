"""The real Mac wheels that these tests read. Those with TensorFlow are shared with the other tests."""

from tests.integration.rigs.environments import mac_environment

PLUGIN = "tensorflow-plugins/libmetal_plugin.dylib"
ENTRY = "python/_pywrap_tensorflow_internal.so"

_ENVIRONMENTS = {
    ("2.10.0", "arm64"): ("3.10", "tensorflow-macos==2.10.0", "tensorflow-metal==0.6.0"),
    ("2.15.0", "arm64"): ("3.10", "tensorflow==2.15.0", "tensorflow-metal==0.5.0"),
    ("2.18.1", "arm64"): ("3.11", "tensorflow==2.18.1", "tensorflow-metal==1.2.0"),
    ("2.22.0", "arm64"): ("3.12", "tensorflow==2.22.0", "tensorflow-metal==1.2.0"),
    ("2.12.0", "x86_64"): ("3.10", "tensorflow-macos==2.12.0", "tensorflow-metal==0.8.0"),
}
MAC_TENSORFLOWS = list(_ENVIRONMENTS)


def real_tensorflow(version, machine="arm64"):
    return mac_environment(*_ENVIRONMENTS[version, machine], machine=machine).site / "tensorflow"


def real_plugin(version, machine="arm64"):
    return mac_environment("3.10", f"tensorflow-metal=={version}", "--no-deps", machine=machine).site / PLUGIN
