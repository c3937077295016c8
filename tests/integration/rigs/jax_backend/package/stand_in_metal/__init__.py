"""Registers a second CPU client as JAX's backend METAL, and changes how programs are lowered for it alone."""

from jax._src import xla_bridge

from stand_in_metal import faults, lowering


def initialize():
    names = [fault.trigger for fault in faults.PLANTED if fault.kind == "name"]
    priority = -1 if faults.is_planted("not-default") else 500
    xla_bridge.register_backend_factory(
        names[0] if names else "METAL", _start, priority=priority, fail_quietly=False, experimental=True
    )


def _start():
    print("Metal device set to: Test GPU", flush=True)  # on stdout, as Apple's plugin does
    if faults.is_planted("failed-start"):
        raise faults.XlaError("FAILED_PRECONDITION: No visible Metal devices.")
    for fault in faults.PLANTED:
        if fault.trigger == "start":
            fault.strike("start")
    client = xla_bridge.make_cpu_client()
    lowering.take_over(client)
    return client
