"""Probes five models on the test GPU: healthy, and with each of three faults, under Keras 2 and 3.

Run from the repository's root: python -m scripts.model_matrix [--tensorflow 2.18.1] [--model cnn]
The whole of it takes about half an hour on two cores, so the tests hold only a part.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.integration.models.running import KERAS_2, KERAS_3, PLANTED, outcomes, probe, run_script, saved


def healthy(tensorflow, model):
    run = probe(tensorflow, saved(f"{model}.keras", tensorflow))
    seen = outcomes(run, "outputs", "layers", "gradients", "training")
    return not run.ids() and set(seen) == {"passed"}, f"{run.ids()} {seen}"


def faulty(tensorflow, model, fault, script):
    planted, layer = PLANTED[model][fault]
    options = ["--reproducer", script] if script else []
    run = probe(tensorflow, saved(f"{model}.keras", tensorflow), *options, planted=[planted])
    expected = "activation-dropped" if fault == "activation" else "wrong-result"
    if run.ids() != [expected]:
        return False, f"{planted}: {run.ids()}"
    evidence = run.finding(expected)["evidence"]
    is_right = evidence["layer"] == layer and evidence["cured_by"] is not None
    said = f"{planted}: {evidence['layer']}, cured by {evidence['cured_by']}"
    if script:
        fails, passes = evidence.get("reproducer_fails"), run_script(tensorflow, script).returncode == 0
        return (
            is_right and fails and passes,
            f"{said}; reproducer fails there {fails}, passes if healthy {passes}",
        )
    return is_right, said


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tensorflow", action="append")
    parser.add_argument("--model", action="append", choices=PLANTED)
    parser.add_argument("--no-reproducers", action="store_true")
    arguments = parser.parse_args()
    misses = 0
    with tempfile.TemporaryDirectory() as folder:
        script = None if arguments.no_reproducers else Path(folder, "reproducer.py")
        for tensorflow in arguments.tensorflow or (KERAS_2, KERAS_3):
            for model in arguments.model or PLANTED:
                for fault in ("healthy", *PLANTED[model]):
                    start = time.perf_counter()
                    is_right, said = (
                        healthy(tensorflow, model)
                        if fault == "healthy"
                        else faulty(tensorflow, model, fault, script)
                    )
                    misses += not is_right
                    mark, seconds = "ok  " if is_right else "MISS", time.perf_counter() - start
                    print(f"{mark} {tensorflow} {model} {fault} ({seconds:.0f} s) {said}", flush=True)
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
