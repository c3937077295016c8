"""At each limit a file is judged, and one step past it the file is refused in one line."""

import pytest

from tests.integration.limits.capped import capped
from tfdoctor.gather.projects import limits

BAD = "tensorflow==2.20.0\ntensorflow-metal\n"
PROJECT = '[project]\nname = "ml"\ndependencies = ["tensorflow==2.20.0", "tensorflow-metal"]\n'
CONDA = "dependencies: [{pip: [tensorflow==2.20.0, tensorflow-metal]}]\n"
EXTRAS = '[project]\nname = "ml"\nrequires-python = "==3.11.*"\n[project.optional-dependencies]\n'


def each(form, count):
    return "".join(form.format(index) for index in range(count))


def includes(depth):
    return {"r.txt": "-r 0\n", **{str(n): f"-r {n + 1}\n" for n in range(depth - 1)}, str(depth - 1): BAD}


def aliases(nodes):
    thousands, rest = divmod(nodes - 1024, 1000)  # less the anchor's list, the keys and the packages
    return {"e.yml": f"{CONDA}a: &a [{'x,' * 999}]\nb: [{'*a,' * thousands}{'x,' * rest}x,x,x]\n"}


# The limit, the files for a given amount (the first is the one to check), and the words of the refusal.
LIMITS = {
    "size": (
        limits.LARGEST_MB << 20,
        lambda n: {"p.toml": f"{PROJECT}x = '".ljust(n - 1, "-") + "'"},
        "larger than 32 MB",
    ),
    "lines": (limits.MOST_LINES, lambda n: {"r.txt": BAD + "\n" * (n - 2)}, "more than 500,000 lines"),
    "setup.cfg": (
        limits.MOST_SETUP_CFG_LINES,
        lambda n: {
            "setup.cfg": "[options]\ninstall_requires = tensorflow==2.20.0;tensorflow-metal" + "\n" * (n - 1)
        },
        "more than 10,000 lines",
    ),
    "items": (
        limits.MOST_ITEMS,
        lambda n: {"p.toml": f"{PROJECT}x = '{',' * (n - 3)}'"},
        "more than 1,000,000 items",
    ),
    "aliases": (limits.MOST_YAML_NODES, aliases, "over 200,000 items"),
    "includes": (limits.DEEPEST, includes, "more than 50 deep"),
    "yaml depth": (
        limits.DEEPEST,
        lambda n: {"e.yml": f"{CONDA}a: {'[' * (n - 1)}{']' * (n - 1)}"},
        "nested too deeply",
    ),
    "toml key": (
        limits.DEEPEST,
        lambda n: {"p.toml": f"{PROJECT}{'a.' * (n - 1)}a = 1"},
        "nested too deeply",
    ),
    "number": (limits.LONGEST_NUMBER, lambda n: {"r.txt": f"{BAD}rich=={'9' * n}"}, "more than 1,000 digits"),
    "requirement": (
        limits.LONGEST_REQUIREMENT,
        lambda n: {"r.txt": BAD + "a" * n},
        "too long to be a requirement",
    ),
    "range": (
        limits.LONGEST_RANGE,
        lambda n: {"r.txt": f"{BAD}numpy=={'1' * (n - 2)}"},
        "longer than 1,000 characters",
    ),
    "entries": (limits.MOST_ENTRIES, lambda n: {"r.txt": BAD + "numpy\n" * (n - 2)}, "over 2,000 times"),
    "clauses": (
        limits.MOST_CLAUSES,
        lambda n: {"r.txt": BAD + each("keras!=1.{}\n", n)},
        "more than 100 clauses",
    ),
    "extras": (
        limits.MOST_SECTIONS,
        lambda n: {"p.toml": EXTRAS + each('e{} = ["tensorflow==2.20.0", "tensorflow-metal"]\n', n)},
        "more than 50 of its extras",
    ),
}


def check(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return capped(folder, "check", next(iter(files)))


@pytest.mark.parametrize("name", LIMITS)
def test_at_a_limit_and_past_it(tmp_path, name):
    limit, files, words = LIMITS[name]
    assert "plugin-cannot-load" in check(tmp_path, files(limit)).ids("error")
    assert words in check(tmp_path, files(limit + 1)).refusal


# Each is small, and would take minutes or gigabytes if it were taken at its word.
EXPLOSIVE = {
    "toml arrays": ({"p.toml": "a = " + "[" * 100_000}, "nested too deeply"),
    "json arrays": ({"Pipfile.lock": "[" * 100_000}, "nested too deeply"),
    "clauses with no commas": ({"r.txt": "rich" + "==1  " * 60 + "?"}, "not a requirement"),
    "unions": (
        {"p.toml": each('[tool.poetry.group.g{0}.dependencies]\njax = ">=0.1 || >=0.2 || >0.0.{0}"\n', 30)},
        "clauses or combinations",
    ),
    "extras in extras": (
        {"p.toml": EXTRAS + 'e = ["jax"]\n' + each('e{} = ["ml[e]"]\n', 2001)},
        "include one another",
    ),
    "links": (
        {
            "uv.lock": each(
                '[[package]]\nname = "a"\nversion = "{}"\ndependencies = [{{ name = "a" }}]\n', 5000
            )
        },
        "in over 1,000,000 ways",
    ),
    "policy": ({"r.txt": BAD, "tfdoctor.toml": f'ignore = ["{"a" * 1_000_000}"]'}, "there is no check 'aaa"),
    "policy depth": (
        {"r.txt": BAD, "tfdoctor.toml": "a." * 100_000 + "a = 1"},
        "tfdoctor.toml:1: it is nested",
    ),
}


@pytest.mark.parametrize("name", EXPLOSIVE)
def test_a_small_file_that_stands_for_a_huge_one(tmp_path, name):
    files, words = EXPLOSIVE[name]
    assert words in check(tmp_path, files).refusal


def test_an_endless_file_is_refused(tmp_path):
    assert "larger than 32 MB" in capped(tmp_path, "check", "/dev/zero").refusal
