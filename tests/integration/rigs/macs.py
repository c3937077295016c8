"""The real Mac environments that many tests share."""

from tests.integration.rigs.environments import mac_environment


def good():
    return mac_environment("3.11", "tensorflow==2.18.1", "tensorflow-metal==1.2.0")


def unpinned():
    """What `pip install tensorflow tensorflow-metal` gives."""
    return mac_environment("3.12", "tensorflow==2.22.0", "tensorflow-metal==1.2.0")


def old_plugin():
    return mac_environment("3.10", "tensorflow==2.15.0", "tensorflow-metal==0.5.0")


def uncapped_numpy():
    return mac_environment("3.10", "tensorflow-macos==2.10.0", "tensorflow-metal==0.6.0")


def intel():
    return mac_environment("3.10", "tensorflow-macos==2.12.0", "tensorflow-metal==0.8.0", machine="x86_64")


def keras_2(root):
    """A healthy copy of TensorFlow 2.15.0: a forwarding wheel beside tensorflow-macos."""
    return old_plugin().copy(root).install("tensorflow-metal==1.1.0")


def forced_numpy(root):
    return keras_2(root).install("--no-deps", "numpy==2.0.2")


def forwarder_alone(root):
    return keras_2(root).uninstall("tensorflow-macos")
