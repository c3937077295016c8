"""Julia projects, written here as Pkg writes them."""

import re
import shlex

import pytest
import yaml
from packaging.specifiers import SpecifierSet

import tfdoctor
from tests.support import ROOT
from tests.support.files import BAD, judge, sample, verdict, write
from tests.unit.gather.projects.test_reading import SAVED
from tfdoctor.gather.projects.julia import from_julia
from tfdoctor.stacks.julia.packages import load_julia

UUIDS = load_julia().uuids
CONV, GAPS = "nnlib-no-metal-conv", "metal-jl-unsupported"
BOTH = {CONV: "error", GAPS: "warning"}
OLD = {"Flux": "0.14.15", "Metal": "1.1.0", "NNlib": "0.9.16"}
NEW = {"Flux": "0.16.10", "Metal": "1.10.0", "NNlib": "0.9.38"}
TREE = f'git-tree-sha1 = "{"a" * 40}"'


def manifest(versions, julia="1.11.5", **more):
    entries = (
        f'[[deps.{name}]]\n{more.get(name, TREE)}\nuuid = "{UUIDS[name]}"\nversion = "{version}"\n\n'
        + f'    [deps.{name}.weakdeps]\n    Metal = "{UUIDS["Metal"]}"\n\n' * (name != "Metal")
        for name, version in versions.items()
    )
    return f'# Machine-generated\n\njulia_version = "{julia}"\nmanifest_format = "2.0"\n\n' + "".join(entries)


def project(*names, **compat):
    deps = "".join(f'{name} = "{UUIDS[name]}"\n' for name in names or OLD)
    return f"[deps]\n{deps}\n[compat]\n" + "".join(f'{name} = "{text}"\n' for name, text in compat.items())


def calls(report):
    (command,) = report.plan.commands
    return shlex.split(command)[-1].split("; ")[1:-1]


@pytest.mark.parametrize(
    ("nnlib", "metal", "lacks"),
    [
        ("0.9.31", "1.10.0", ["conv", "tanh_fast", "scatter", "batched_mul"]),
        ("0.9.32", "1.6.0", ["conv", "scatter", "batched_mul"]),
        ("0.9.36", "1.9.3", ["conv", "batched_mul"]),
        ("0.9.37", "1.10.0", ["conv"]),
        ("0.9.38", "1.9.3", ["conv"]),
        ("0.9.38", "1.10.0", []),
        ("0.9.100+1", "2.0.0-DEV", []),
    ],
)
def test_each_edge_of_the_table(nnlib, metal, lacks):
    report = judge(manifest({"Metal": metal, "NNlib": nnlib}), "Manifest.toml")
    assert [name for f in report.findings for name in f.evidence.get("operations", ["conv"])] == lacks
    assert (CONV in report.passed, report.ok) == (not lacks, not lacks)


@pytest.mark.parametrize("absent", ["Metal", "NNlib"])
def test_a_weak_dependency_proves_nothing(absent):
    report = judge(manifest({name: OLD[name] for name in OLD if name != absent}), "Manifest.toml")
    assert (report.findings, report.passed, [each.id for each in report.skipped]) == (
        (),
        (),
        ["gpu-not-found", CONV, GAPS],
    )


def test_another_package_of_the_same_name_is_not_judged():
    assert verdict(judge(manifest(OLD).replace(UUIDS["Metal"], "0" * 36), "Manifest.toml")) == {}


def first_format(text):
    return re.sub(r"(?m)^(julia_version|manifest_format).*", "", text.replace("[deps.", "["))


def notebook(text):
    return f'### A Pluto.jl notebook ###\nusing Flux\nPLUTO_MANIFEST_TOML_CONTENTS = """\n{text}"""\n# end\n'


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("Manifest.toml", str),
        ("JuliaManifest.toml", str),
        ("Manifest-v1.11.toml", str),
        ("Manifest.toml", first_format),
        ("model.jl", notebook),
    ],
)
def test_each_form_by_name_in_its_folder_and_pasted(name, form):
    text = form(manifest(OLD))
    for given in (write(f"ml/{name}", text), "ml"):
        report = tfdoctor.check(files=given)
        location = report.findings[0].location
        assert (verdict(report), location.file) == (BOTH, f"ml/{name}")
        assert text.splitlines()[location.line - 1].endswith("NNlib]]")
    for way, save in SAVED.items():
        assert verdict(judge(save(text), "pasted")) == BOTH, way
    assert verdict(judge(form(manifest(NEW)), f"ml/{name}")) == {}


def test_a_project_speaks_for_each_manifest_that_some_julia_uses():
    write("Project.toml", project())
    write("Manifest.toml", manifest(OLD))
    write("JuliaManifest.toml", manifest(NEW))
    write("Manifest-v1.10.toml", manifest(OLD))
    for files in (["."], ["Project.toml"], ["./Project.toml", "Manifest-v1.10.toml"]):
        report = tfdoctor.check(files=files)
        assert [each.location.file for each in report.findings] == ["Manifest-v1.10.toml"] * 2
        assert "with Julia 1.10." in report.plan.summary


def test_a_member_of_a_workspace_has_the_manifest_of_its_root():
    write("Project.toml", '[workspace]\nprojects = ["docs/ml"]\n')
    write("Manifest.toml", manifest(OLD))
    assert verdict(judge(project(), "docs/ml/Project.toml")) == BOTH
    assert verdict(judge(project(), "docs/other/Project.toml")) == {}


def test_a_bound_that_holds_the_update_back_is_named_and_raised():
    write("it's/Project.toml", project(Flux="0.14", NNlib="0.9", Metal="0.5, ~1.1"))
    report = judge(manifest(OLD), "it's/Manifest.toml")
    assert '`Metal = "0.5, ~1.1"` under [compat], at it\'s/Project.toml:9' in report.findings[0].detail
    assert shlex.split(report.plan.commands[0])[:3] == ["julia", "--project=it's", "-e"]
    assert calls(report) == ['Pkg.compat("Metal", "1.10", io=devnull)', "Pkg.update()"]
    assert str(report).count("Pkg.update()") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (project(), {}),
        (project(Flux="0.14", Metal="1", NNlib="0.8, 0.9", julia="1.6"), {}),
        (project("Flux", "Metal", Flux="0.13"), BOTH),
        (project(Metal="1.6 - 1.9"), {CONV: "error"}),
        (project(NNlib="=0.9.16"), BOTH),
        (project(julia="~1.9"), BOTH),
        (project("Flux", "Metal", NNlib="0.8"), {}),  # only a test would install it
        (
            project("Flux", NNlib="0.8").replace(
                "[compat]", f'[weakdeps]\nMetal = "{UUIDS["Metal"]}"\n[compat]'
            ),
            {},
        ),
    ],
)
def test_with_no_manifest_pkg_takes_the_newest_that_compat_allows(text, expected):
    assert verdict(judge(text, "Project.toml")) == expected


def test_pinned_and_tracked_packages_are_freed():
    tracked = 'repo-rev = "main"\nrepo-url = "https://index.example/NNlib.jl"'
    report = judge(manifest(OLD, Metal="pinned = true", NNlib=tracked), "Manifest.toml")
    assert (verdict(report), calls(report)) == (
        BOTH,
        ['Pkg.free("NNlib")', 'Pkg.free("Metal")', "Pkg.update()"],
    )
    report = judge(manifest({**NEW, "NNlib": "0.9.37"}, NNlib='path = "dev/NNlib"'), "Manifest.toml")
    assert verdict(report) == {CONV: "warning"}


def test_what_else_the_update_needs():
    assert "with Julia 1.10 or later" in judge(manifest(OLD, julia="1.9.4"), "Manifest.toml").plan.summary
    report = judge(manifest(NEW), "Manifest.toml", macos="13.6")
    assert (verdict(report), report.plan) == ({CONV: "error"}, None)
    assert "needs macOS 14" in report.findings[0].detail
    assert verdict(judge(manifest(NEW), "Manifest.toml", macos="14.0")) == {}


def test_lux_has_a_fallback_of_its_own():
    versions = {"Lux": "1.4.0", "Metal": "1.9.3", "NNlib": "0.9.37"}
    assert verdict(judge(manifest(versions), "Manifest.toml")) == {CONV: "warning"}


@pytest.mark.parametrize(("deps", "severity"), [("Metal", "warning"), ("Metal NNlib", "error")])
def test_an_nnlib_that_only_came_along_fails_no_script(deps, severity):
    write("Project.toml", project(*deps.split()))
    assert verdict(judge(manifest({"Metal": "1.9.3", "NNlib": "0.9.37"}), "Manifest.toml")) == {
        CONV: severity
    }


def test_a_manifest_from_before_metal_was_added_leaves_it_to_compat():
    write("Manifest.toml", manifest({"Flux": "0.13.17", "NNlib": "0.8.21"}))
    report = judge(project("Flux", "Metal", Flux="0.13"), "Project.toml")
    assert (verdict(report), "Flux 0.16 may need changes" in report.plan.summary) == (BOTH, True)
    assert verdict(judge(project("Flux", Flux="0.13"), "Project.toml")) == {}


def test_explain_gives_the_same_command():
    log = "ERROR: Scalar indexing is disallowed.\n [9] im2col!(col::MtlArray{Float32, 2})\n"
    explained = tfdoctor.explain(write("error.log", log)).findings[0]
    assert (explained.id, explained.fix.commands) == (
        CONV,
        judge(manifest(OLD), "Manifest.toml").plan.commands,
    )


def test_a_folder_with_python_and_julia_as_the_hook_sees_it():
    write("requirements.txt", sample("requirements.txt", BAD))
    write("Project.toml", project())
    write("script.jl", "using Flux\n")
    report = judge(manifest(OLD), "Manifest.toml", with_siblings=True)
    assert verdict(report) == {"plugin-cannot-load": "error", **BOTH}
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    names = ["Project.toml", "a/JuliaManifest.toml", "Manifest-v1.11.toml", "project.toml", "script.jl"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:3]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Project.toml", project(Metal="> 1"), r"Project.toml:7: '> 1' is not a range that Pkg takes"),
        ("Project.toml", project() + "Metal = 1.10\n", r"Project.toml:7: put the range of Metal in quotes"),
        ("Manifest.toml", manifest({"Metal": "new"}), r"Manifest.toml:6: 'new' is not a version of Metal"),
        ("Manifest.toml", "<<<<<<< HEAD\n", r"Manifest.toml:1: not valid TOML"),
        ("script.jl", "using Flux\n", r"it is code"),
    ],
    ids=range(5),
)
def test_what_pkg_would_refuse(name, text, message):
    with pytest.raises(tfdoctor.DoctorError, match=message):
        judge(text, name)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("1.2.3", "1.2.3 1.99.0", "1.2.2 2.0.0"),
        ("0.9", "0.9.0 0.9.99", "0.8.9 0.10.0"),
        ("^0.0.3", "0.0.3", "0.0.2 0.0.4"),
        ("0.0", "0.0.9", "0.1.0"),
        ("0", "0.99.0", "1.0.0"),
        ("~1", "1.99.0", "2.0.0"),
        ("~1.2.3", "1.2.9", "1.2.2 1.3.0"),
        ("~0.0.3", "0.0.9", "0.1.0"),
        ("= 1.2", "1.2.0", "1.2.1"),
        ("≥ 1.2", "1.2.0 9.0.0", "1.1.9"),
        ("<1.10", "1.9.99", "1.10.0"),
        ("0.2 - 0.5", "0.2.0 0.5.9", "0.1.9 0.6.0"),
        ("1.2.3 - 4", "4.9.0", "5.0.0"),
        ("0.1, v2", "0.1.5 2.1.0", "0.2.0 1.0.0"),
    ],
)
def test_julias_ranges(text, inside, outside):
    ranges = list(map(SpecifierSet, from_julia(text)))
    allowed = [v for v in f"{inside} {outside}".split() if any(v in each for each in ranges)]
    assert allowed == inside.split()


@pytest.mark.parametrize(
    ("names", "gpu", "found"),
    [
        (["Flux"], True, {"gpu-not-found": "error"}),
        (["Lux"], True, {"gpu-not-found": "error"}),
        (["Flux"], False, {}),
        (["Flux", "Metal"], True, {}),
        (["NNlib"], True, {}),
    ],
)
def test_a_required_gpu_needs_metal(names, gpu, found):
    report = judge(project(*names), "Project.toml", gpu=gpu)
    assert verdict(report) == found
    assert ("gpu-not-found" in report.passed) == ("Metal" in names)
    for finding in report.findings:
        assert finding.fix.commands == ("""julia --project -e 'using Pkg; Pkg.add("Metal")'""",)


def test_beside_tensorflow_a_flux_without_metal_is_only_a_warning():
    files = [
        write("Project.toml", project("Flux")),
        write("requirements.txt", "tensorflow==2.18.1\ntensorflow-metal==1.2.0"),
    ]
    assert verdict(tfdoctor.check(files=files, gpu=True))["gpu-not-found"] == "warning"
