"""What only a Mac can answer is written here from public descriptions. None of it was recorded on one."""

import pytest

from tfdoctor.gather.environment.host import ask, gather_host, linux_host, mac_host
from tfdoctor.gather.environment.interpreter import native_launcher
from tfdoctor.records.machine import Host
from tfdoctor.records.packages import Binary

APPLE = "hw.optional.arm64: 1\nmachdep.cpu.brand_string: Apple M2 Max\nkern.hv_vmm_present: {vm}\n"
INTEL = "machdep.cpu.brand_string: Intel(R) Core(TM) i9-9980HK\nkern.hv_vmm_present: 0\n"


def tools(**answers):
    return lambda argv: answers.get(argv[0].rpartition("/")[2])


def test_apple_silicon_natively_and_under_rosetta():
    asked = tools(sysctl=APPLE.format(vm=0), sw_vers="15.2\n")
    assert mac_host(asked, "arm64") == Host("Darwin", "arm64", "15.2", "Apple M2 Max", metal_gpu=True)
    translated = mac_host(asked, "x86_64")
    assert (translated.machine, translated.emulated) == ("arm64", True)


def test_what_a_comparison_across_an_upgrade_needs():
    more = "kern.osversion: 24C101\nhw.model: Mac14,6\nhw.memsize: 34359738368\n"
    host = mac_host(tools(sysctl=APPLE.format(vm=0) + more), "arm64")
    assert (host.macos_build, host.model, host.memory) == ("24C101", "Mac14,6", 32 * 2**30)


def test_a_virtual_machine_on_a_beta_of_macos_26():
    host = mac_host(tools(sysctl=APPLE.format(vm=1), sw_vers="16.0\n"), "arm64")
    assert (host.macos, host.virtual_machine) == ("26.0", True)


@pytest.mark.parametrize(
    ("models", "usable"),
    [(["Intel UHD 630"], False), (["Intel UHD 630", "AMD Radeon Pro"], True), ([], None)],
)
def test_an_intel_mac_needs_a_gpu_of_another_make(models, usable):
    displays = ",".join(f'{{"sppci_model" : "{model}"}}' for model in models)
    host = mac_host(tools(sysctl=INTEL, sw_vers="13.6.1", system_profiler=displays), "x86_64")
    assert (host.machine, host.emulated, host.metal_gpu) == ("x86_64", False, usable)


def test_tools_that_fail_leave_facts_unknown():
    assert mac_host(tools(), "arm64") == Host("Darwin", "arm64", metal_gpu=True)
    assert (ask(["/no/such/tool"]), ask(["false"])) == (None, None)


def test_tools_are_asked_with_the_mask_off(monkeypatch):
    monkeypatch.setenv("SYSTEM_VERSION_COMPAT", "1")
    assert ask(["printenv", "SYSTEM_VERSION_COMPAT"]) == "0\n"


@pytest.mark.parametrize(
    ("cpu", "machine"),
    [
        ("vendor_id\t: VirtualApple", "arm64"),
        ("CPU implementer\t: 0x61", "arm64"),
        ("vendor_id\t: GenuineIntel", "x86_64"),
    ],
)
def test_a_container_sees_through_its_emulator(cpu, machine):
    host = linux_host({"/proc/cpuinfo": f"{cpu}\n", "/.dockerenv": ""}.get, "x86_64")
    assert (host.machine, host.container) == (machine, True)
    assert not linux_host({"/proc/cpuinfo": cpu}.get, "x86_64").container


def test_macos_alone_means_apple_silicon():
    assert gather_host(macos="14.4") == Host("Darwin", "arm64", "14.4", metal_gpu=True, assumed=True)


def test_only_an_intel_tfdoctor_restores_a_universal_python_to_arm64():
    host = Host("Darwin", "arm64", emulated=True)
    intel, universal = (
        Binary("python", "Darwin", machines) for machines in (("x86_64",), ("x86_64", "arm64"))
    )
    assert native_launcher(host, own=intel, examined=universal) == ("/usr/bin/arch", "-arm64")
    assert native_launcher(host, own=universal, examined=universal) == ()
    assert native_launcher(host, own=intel, examined=intel) == ()
