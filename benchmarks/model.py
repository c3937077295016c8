"""Counts the runs that `probe --model` takes to find a layer, and times it on MobileNetV2, on the test GPU.

Run from the repository's root: python -m benchmarks.model [--tensorflow 2.18.1] [--only search|time]
"""

import argparse
import os
import statistics
import sys
import time

from benchmarks.measure import once
from tests.integration.models.running import PLANTED, probe, results, saved
from tests.integration.rigs.device import gpu_environment
from tests.integration.rigs.device.build import DEFAULT_TENSORFLOW
from tests.support.doctor import empty_folder, variables

DEPTHS = (8, 32, 128, 512)
MOST_IMPORTS = 25


def search(tensorflow):
    """The hardest case: a fusion of two layers, which exposing either of them undoes."""
    holds = True
    for depth in DEPTHS:
        run = probe(tensorflow, saved(f"chain-{depth}.keras", tensorflow), planted=["drop-activation"])
        layer = run.finding("activation-dropped")["evidence"]["layer"]
        runs, most = results(run)["outputs"]["measurements"]["search_runs"], depth.bit_length()
        print(f"{depth} layers: {layer} found in {runs} runs (limit {most})", flush=True)
        holds &= layer == f"relu_{depth // 3}" and runs <= most
    return holds


def timing(tensorflow):
    file, holds = saved("mobilenet.keras", tensorflow), True

    def bare_imports():
        command = [gpu_environment(tensorflow).python, "-c", "import tensorflow"]
        return [once(command, variables(), empty_folder()).seconds for _ in range(2)]

    bare_imports()  # fills the disk cache
    for fault, (planted, layer) in {"healthy": (None, None), **PLANTED["mobilenet"]}.items():
        before, start = bare_imports(), time.perf_counter()
        run = probe(tensorflow, file, planted=[planted] if planted else [])
        seconds = time.perf_counter() - start
        bare = statistics.median([*before, *bare_imports()])
        blamed = [run.finding(id)["evidence"].get("layer") for id in run.ids()]
        if blamed != ([layer] if layer else []):
            sys.exit(f"The verdict was wrong, so its time means nothing: {run.ids()} in {blamed}")
        children = run.report["facts"]["runs"]
        print(
            f"MobileNet, {fault}: import {bare:.1f} s, probe {seconds:.0f} s = {seconds / bare:.1f} imports "
            f"(limit {MOST_IMPORTS}); {len(children)} children, the largest "
            f"{max(child['peak_memory'] for child in children) / 1e6:.0f} MB; load {os.getloadavg()[0]:.1f}",
            flush=True,
        )
        holds &= seconds / bare <= MOST_IMPORTS
    return holds


def main():
    parts = {"search": search, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tensorflow", default=DEFAULT_TENSORFLOW)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    held = [part(arguments.tensorflow) for name, part in parts.items() if arguments.only in (None, name)]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
