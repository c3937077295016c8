"""One set of versions as an environment, as a freeze and as a log. The facts are built from the table."""

from dataclasses import dataclass, field

from packaging.version import Version

import tfdoctor
from tests.support.files import write
from tfdoctor.api.judging import judge
from tfdoctor.diagnose.projects import judge_manifest
from tfdoctor.gather.projects.folders import gather_manifests
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN, load_compat
from tfdoctor.plan.choose import choose, package_cures
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.machine import Host, Interpreter, Manager
from tfdoctor.records.packages import Binary, Distribution, Link, Module, Packages, Plugin
from tfdoctor.stacks import STACKS

SITE = "/Users/ada/env/lib/site-packages"
FREEZE = "requirements-mac.txt"
# These say what an environment lacks, or holds instead. A file and a log don't have to name everything.
_OF_AN_ENVIRONMENT = ("plugin-missing", "tensorflow-missing")


@dataclass(frozen=True)
class Answer:
    causes: frozenset
    install: tuple = ()
    remove: tuple = ()
    report: object = field(default=None, compare=False, repr=False)


def _answer(report, install=(), remove=()):
    causes = frozenset(finding.id for finding in report.findings).difference(_OF_AN_ENVIRONMENT)
    return Answer(causes, tuple(sorted(install)), tuple(sorted(remove)), report)


def of_report(report):
    return _answer(report, report.plan.install, report.plan.remove) if report.plan else _answer(report)


def _build(name, version):
    owner = next((stack for stack in STACKS if name in stack.own_packages), None)
    return owner and owner.releases.build(name, Version(version), "arm64")


def _distribution(name, version, versions, python):
    build = _build(name, version)
    needs = build.requirements(python) if build else {}
    # The table also holds the range of jaxlib that jax checks, and of Keras's nightly build.
    requires = tuple(f"{needed}{specifier}" for needed, specifier in needs.items() if needed in versions)
    return Distribution(name, version, SITE, f"{name}.dist-info", "pip", requires=requires)


def _plugins(versions):
    tensorflow = next((_build(name, versions[name]) for name in MAC_TENSORFLOWS if name in versions), None)
    if PLUGIN not in versions:
        return ()
    measured = load_compat().link(tensorflow, _build(PLUGIN, versions[PLUGIN]))
    missing = {"ok": {}, "missing_symbols": {"missing_symbols": (measured.first_missing,)}}
    link = Link(**missing.get(measured.status, {"missing_libraries": (measured.first_missing,)}))
    path = f"{SITE}/tensorflow-plugins/libmetal_plugin.dylib"
    return (Plugin(path, path, Binary(path), owner=PLUGIN, version=versions[PLUGIN], link=link),)


def facts_from_table(versions, python, macos):
    modules = [name for name in ("jax", "jaxlib") if name in versions]
    modules += ["tensorflow"] * any(name in versions for name in MAC_TENSORFLOWS)
    installed = {**versions, "pip": "25.0"}
    return Facts(
        Request(static=True, cpu=PLUGIN not in versions and "tensorflow" in modules),
        Host("Darwin", "arm64", macos, metal_gpu=True, assumed=True),
        Interpreter("/Users/ada/env/bin/python", "/Users/ada/env", f"{python}.4", "Darwin", "arm64"),
        Manager(spare_prefix="/Users/ada/env-new"),
        packages=Packages(
            tuple(_distribution(name, version, versions, python) for name, version in installed.items()),
            modules=tuple(Module(name, f"{SITE}/{name}", SITE) for name in modules),
            plugins=_plugins(versions),
        ),
    )


def as_environment(versions, python, macos="15.2"):
    return of_report(judge(facts_from_table(versions, python, macos)))


def as_freeze(versions, python, macos="15.2"):
    """A file's report holds its change as an edit, so the change itself is asked for again."""
    path = write(FREEZE, "".join(f"{name}=={version}\n" for name, version in versions.items()))
    report = tfdoctor.check(files=path, python_version=python, macos=macos)
    (manifest,), _ = gather_manifests([FREEZE], ())
    (verdict,) = judge_manifest(
        manifest, STACKS, Request(static=True), Host("Darwin", "arm64", macos), python
    )
    setup, findings = verdict.setup, verdict.ledger.findings
    change = any(map(package_cures, findings)) and (
        choose(setup, findings, "gpu") or choose(setup, findings, "cpu")
    )
    return _answer(report, change.requirements, change.remove) if change else _answer(report)


def pip_list(versions, python, macos="15.2"):
    rows = "".join(f"{name:30} {version}\n" for name, version in sorted(versions.items()))
    return f"Python {python}.4 on macOS-{macos}-arm64-arm-64bit\n% pip list\nPackage  Version\n{rows}"


def as_log(versions, python, macos="15.2", said=""):
    return of_report(tfdoctor.explain(f"{said}\n{pip_list(versions, python, macos)}"))


SOURCES = (as_environment, as_freeze, as_log)
