"""A project's verdict depends on what it asks for, and not on how its file is written or damaged."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet
from packaging.version import Version

import tfdoctor
from tests.support.files import BAD, FORMATS, judge, sample, verdict, write
from tests.support.project import project  # noqa: F401
from tests.support.seeded import seeded
from tests.unit.diagnose.test_projects import apply
from tests.unit.stacks.julia import test_julia as julia
from tfdoctor.gather.projects.julia import from_julia
from tfdoctor.gather.projects.specifiers import from_poetry


def ranges(*versions):
    return st.just("") | st.builds(
        str.__add__, st.sampled_from(["==", ">=", "<=", "~="]), st.sampled_from(versions)
    )


numpy = {"numpy": ranges("1.26.4", "2.0.2")}
wishes = st.fixed_dictionaries(
    {"tensorflow": ranges("2.14.0", "2.16.2", "2.18.1", "2.20.0")},
    optional={"tensorflow-metal": ranges("1.1.0", "1.2.0"), **numpy},
) | st.fixed_dictionaries(
    {"jax": ranges("0.4.26", "0.4.35", "0.5.0", "0.6.2"), "jax-metal": ranges("0.1.0", "0.1.1")},
    optional={"jaxlib": ranges("0.4.26", "0.5.0"), **numpy},
)


def listed(wanted, form):
    return "".join(
        form.format(name=name, range=text, any=text or "*") + "\n" for name, text in wanted.items()
    )


def in_each_format(wanted):
    keyed = listed(wanted, '{name} = "{any}"')
    quoted = listed(wanted, '"{name}{range}",')
    return {
        "mac.txt": listed(wanted, "{name}{range}"),
        "mac.toml": f"[project]\ndependencies = [\n{quoted}]\n",
        "mac-poetry.toml": f"[tool.poetry.dependencies]\n{keyed}",
        "mac.pipfile": f"[packages]\n{keyed}",
        "mac-pixi.toml": f'[workspace]\nplatforms = ["osx-arm64"]\n[pypi-dependencies]\n{keyed}',
        "mac.cfg": "[options]\ninstall_requires =\n" + listed(wanted, "  {name}{range}"),
        "mac.yml": "dependencies:\n  - pip:\n" + listed(wanted, "    - {name}{range}"),
    }


def outcome(report):
    return verdict(report), dict(report.versions)


@seeded(25)
@given(wishes)
def test_every_format_gives_the_same_verdict(wanted):
    first, *others = (
        outcome(judge(text, name, python_version="3.11")) for name, text in in_each_format(wanted).items()
    )
    assert others == [first] * len(others)


@seeded(40)
@given(wishes, st.data(), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_order_comments_and_other_packages_change_nothing(wanted, data, newline, encoding):
    lines = listed(wanted, "{name}{range}").splitlines()
    noise = data.draw(
        st.lists(st.sampled_from(["", "# tensorflow==1.0", "rich>=13", "--no-binary jax", "jaxtyping"]))
    )
    text = newline.join(data.draw(st.permutations(lines + noise)))
    report = judge(text.encode(encoding), python_version="3.11")
    assert outcome(report) == outcome(judge("\n".join(lines), python_version="3.11"))
    assert all(text.split(newline)[finding.location.line - 1] in lines for finding in report.findings)


@seeded(60)
@given(wishes)
def test_the_edit_for_the_first_error_leaves_no_error(wanted):
    path = write("mac.txt", in_each_format(wanted)["mac.txt"])
    for error in tfdoctor.check(files=path).failing()[:1]:
        apply(path, error.fix)
    assert not tfdoctor.check(files=path).failing(), path.read_text()


SAMPLES = {
    **{name: sample(name, BAD) for name in FORMATS},
    "uv.lock": 'version = 1\n[[package]]\nname = "ml"\nversion = "1"\nsource = { virtual = "." }\n'
    'dependencies = [{ name = "jax-metal", marker = "os_name == \'posix\'" },'
    ' { name = "jax", version = "0.6.0" }]\n'
    '[[package]]\nname = "jax-metal"\nversion = "0.1.1"\n[[package]]\nname = "jax"\nversion = "0.6.0"\n',
    "poetry.lock": '[[package]]\nname = "jax"\nversion = "0.6.0"\ngroups = ["main"]\n'
    "markers = \"os_name == 'posix'\"\n"
    '[metadata]\npython-versions = "^3.11"\n',
    "Manifest.toml": julia.manifest(julia.OLD),
    "julia/Project.toml": julia.project(Metal="0.5, ~1.1"),
    "notebook.jl": julia.notebook(julia.manifest(julia.OLD)),
}
TOKENS = r'"[^"\n]*"|[\w.]+|\s+|.'
ODD = [
    "",
    "\n",
    "[",
    "]",
    "{}",
    "[]",
    "[[1]]",
    "1",
    "true",
    '""',
    '"é\\u0000"',
    '"1!2+x"',
    '"===x"',
    ";",
    ",",
    "-r ",
    "*a",
    "{ a = 1 }",
]


@pytest.mark.parametrize("name", SAMPLES)
@seeded(25)
@given(data=st.data())
def test_a_damaged_file_is_judged_or_refused_in_one_line_that_names_it(name, data):
    tokens = re.findall(TOKENS, SAMPLES[name])
    places = st.sampled_from([index for index, token in enumerate(tokens) if token.strip()])
    for index, token in data.draw(
        st.lists(st.tuples(places, st.sampled_from(ODD + tokens)), min_size=1, max_size=2)
    ):
        tokens[index] = token
    text, refusal = "".join(tokens), None
    try:
        report = judge(text, name, python_version="3.11")
    except tfdoctor.DoctorError as error:
        refusal = str(error)
    if refusal:
        assert re.fullmatch(rf"{re.escape(name)}(:\d+)?: .+", refusal)
        return
    assert "internal-error" not in verdict(report)
    for finding in json.loads(report.render("json"))["findings"]:
        assert 1 <= (finding["location"]["line"] or 1) <= text.count("\n") + 1


numbers = st.lists(st.integers(0, 2), min_size=1, max_size=3)


@seeded(150)
@given(numbers.filter(any), st.tuples(*[st.integers(0, 3)] * 3))
def test_a_caret_allows_what_keeps_the_first_number_that_is_not_zero(bound, version):
    kept = next(index for index, number in enumerate(bound) if number) + 1
    expected = list(version) >= bound and list(version[:kept]) == bound[:kept]
    text, asked = ".".join(map(str, bound)), Version(".".join(map(str, version)))
    for (specifier,) in (from_julia(text), from_julia(f"^{text}"), from_poetry(f"^{text}")):
        assert (asked in SpecifierSet(specifier)) == expected
