"""The machine: its true system, version and CPU, whatever Python is told, and whether it is saving power."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Sequence

from tfdoctor.gather.files import read_text
from tfdoctor.process.supervise import supervise
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.machine import Host

PLATFORMS = {"macos-arm64": "arm64", "macos-x86_64": "x86_64"}
_MACHINES = {"aarch64": "arm64", "amd64": "x86_64"}
_SYSCTL_KEYS = (
    "hw.optional.arm64",
    "machdep.cpu.brand_string",
    "kern.hv_vmm_present",
    "kern.osversion",
    "hw.model",
    "hw.memsize",
)

Ask = Callable[[Sequence[str]], "str | None"]
Read = Callable[[str], "str | None"]


def this_system() -> str:
    if sys.platform == "win32":
        return "Windows"
    return os.uname().sysname


def this_machine() -> str:
    """The CPU that tfdoctor's own process believes in."""
    if sys.platform == "win32":
        return normal_machine(os.environ.get("PROCESSOR_ARCHITECTURE", "amd64"))
    return normal_machine(os.uname().machine)


def normal_machine(name: str) -> str:
    return _MACHINES.get(name.lower(), name.lower())


def gather_host(platform: str | None = None, macos: str | None = None) -> Host:
    if platform or macos:
        return assumed_mac(platform or "macos-arm64", macos)
    if this_system() == "Darwin":
        return mac_host(ask, this_machine())
    if this_system() == "Linux":
        return linux_host(lambda path: read_text(path, 65536), this_machine())
    return Host(this_system(), this_machine())


def assumed_mac(platform: str, macos: str | None) -> Host:
    if platform not in PLATFORMS:
        raise DoctorError(f"--platform takes {' or '.join(PLATFORMS)}, not '{platform}'")
    if macos is not None and not re.fullmatch(r"[1-9][0-9](\.[0-9]{1,2}){0,2}", macos):
        raise DoctorError(f"--macos takes a version such as 14.4, not '{macos}'")
    machine = PLATFORMS[platform]
    return Host("Darwin", machine, macos, metal_gpu=True if machine == "arm64" else None, assumed=True)


def ask(argv: Sequence[str]) -> str | None:
    """What a system tool prints, or None if it fails."""
    try:
        # Without this variable, sw_vers can be made to say 10.16 too.
        ending = supervise(argv, timeout=10, variables={**os.environ, "SYSTEM_VERSION_COMPAT": "0"})
    except OSError:
        return None
    return ending.output if ending.exit_code == 0 else None


def mac_host(ask: Ask, own_machine: str) -> Host:
    answer = ask(["/usr/sbin/sysctl", "-i", *_SYSCTL_KEYS]) or ""  # -i: Intel Macs lack some keys
    sysctl = dict(re.findall(r"^([\w.]+): (.*)$", answer, re.M))
    machine = "arm64" if sysctl.get("hw.optional.arm64") == "1" else own_machine
    version = re.search(r"^\d+(\.\d+)*$", ask(["/usr/bin/sw_vers", "-productVersion"]) or "", re.M)
    return Host(
        "Darwin",
        machine,
        # The betas of macOS 26 called themselves 16.
        macos=re.sub(r"^16\b", "26", version[0]) if version else None,
        chip=sysctl.get("machdep.cpu.brand_string"),
        metal_gpu=True if machine == "arm64" else _has_other_than_intel_gpu(ask),
        emulated=machine != own_machine,
        virtual_machine=sysctl.get("kern.hv_vmm_present") == "1",
        macos_build=sysctl.get("kern.osversion"),
        model=sysctl.get("hw.model"),
        memory=int(sysctl["hw.memsize"]) if sysctl.get("hw.memsize", "").isdecimal() else None,
    )


def _has_other_than_intel_gpu(ask: Ask) -> bool | None:
    """The plugin passes over every GPU with "Intel" in its name."""
    answer = ask(["/usr/sbin/system_profiler", "-json", "SPDisplaysDataType"]) or ""
    models = re.findall(r'"sppci_model"\s*:\s*"([^"]*)"', answer)
    return any("Intel" not in model for model in models) if models else None


def linux_host(read: Read, own_machine: str) -> Host:
    cpu = read("/proc/cpuinfo") or ""
    # Rosetta names a vendor of its own. QEMU shows the real ARM cores, where Apple is maker 0x61.
    apple = bool(re.search(r"VirtualApple|^CPU implementer\s*: 0x61$", cpu, re.M))
    model = re.search(r"^model name\s*: (.*)$", cpu, re.M)
    kilobytes = re.search(r"^MemTotal:\s*(\d+) kB", read("/proc/meminfo") or "", re.M)
    markers = ("/.dockerenv", "/run/.containerenv", "/run/systemd/container")
    return Host(
        "Linux",
        "arm64" if apple else own_machine,
        chip="Apple silicon" if apple else model[1] if model else None,
        metal_gpu=False,
        emulated=apple and own_machine == "x86_64",
        virtual_machine=bool(re.search(r"\bhypervisor\b", cpu)),
        container=any(read(marker) is not None for marker in markers)
        or bool(re.search("docker|kubepods|containerd|lxc", read("/proc/1/cgroup") or "")),
        memory=int(kilobytes[1]) * 1024 if kilobytes else None,
    )


_PMSET = "/usr/bin/pmset"


def is_on_battery(ask: Ask) -> bool:
    return "'Battery Power'" in (ask([_PMSET, "-g", "batt"]) or "")


def is_in_low_power_mode(ask: Ask) -> bool:
    # Macs that also have a High Power Mode say "powermode", where 2 is high.
    return bool(re.search(r"^\s*(low)?powermode\s+1\s*$", ask([_PMSET, "-g"]) or "", re.M))
