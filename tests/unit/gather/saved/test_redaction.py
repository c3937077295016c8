"""Nothing personal gets into a report, and nothing else is harmed."""

import json
import unicodedata
from dataclasses import replace
from urllib.parse import quote

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.released import saved_report
from tests.support.seeded import seeded
from tfdoctor.api.report import redacted_report
from tfdoctor.api.saved import judge_facts
from tfdoctor.gather.saved.identity import Identity, mac_names
from tfdoctor.gather.saved.redaction import Redactor
from tfdoctor.gather.saved.reports import load_facts
from tfdoctor.records.runs import Run, Step
from tfdoctor.stacks.tensorflow.found import MAIN_RUN

SEEDED = settings(seeded(30), phases=[Phase.generate])  # shrinking would take minutes
ZOE = Identity(
    "/Users/zquill",
    users=("zquill", "Zoë O'Quillan"),
    hosts=("ws-4471.corp.example.org", "C02XK0AAJGH5"),
    servers=("nexus.acme.example.org",),
)


@pytest.fixture(scope="module")
def hide():
    return Redactor(ZOE).text


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ('File "/Users/zquill/p/a.py"', 'File "~/p/a.py"'),
        ("/Users/zquill/a:/Users/zquill2/a:/Users/Shared/a", "~/a:/Users/USER1/a:/Users/Shared/a"),
        ("file://%2FUsers%2Fzquill%2Fp", "file://~%2Fp"),
        (r'"\/Users\/zquill\/p"', r'"~\/p"'),
        (r"C:\\Users\\Other Person\\x.py", r"C:\\Users\\USER1\\x.py"),
        (r"C:\Users\ZQUILL~1\AppData", r"C:\Users\USER1\AppData"),
        ("/home/kim/x and /home/lee/x", "/home/USER1/x and /home/USER2/x"),
        ("/tmp/pytest-of-kim/pytest-3", "/tmp/pytest-of-USER/pytest-3"),
        ("/private/var/folders/k2/x9_ab0000gn/T/a", "/private/var/folders/xx/TEMP1/T/a"),
        ("/Volumes/Kim's Big Disk/env", "/Volumes/DISK1/env"),
        ("on Kims-MacBook-Pro.local and MacBook-Air-de-Kim", "on HOST and HOST"),
        ("zquill@ws-4471 ~ %", "USER@HOST ~ %"),
        ("by Zoë O'Quillan <kim.lee@mail.example.org>", "by USER <EMAIL>"),
        (r"Zo\u00eb, Zo%C3%AB, Zo\xc3\xab, Zo\303\253, ZOE", "USER, USER, USER, USER, USER"),
        ("\x1b[1mZoe\x1b[0m myZoeEnv zquilltools", "\x1b[1mUSER\x1b[0m myUSEREnv USERtools"),
        ("x @ https://u:pw@pkg.example.org:8443/t0k3n/x.whl", "x @ https://server1.example/"),
        ("can't reach nexus.acme.example.org", "can't reach server1.example"),
        ("Pool(host='idx.example.net', port=443)", "Pool(host='server1.example', port=443)"),
        ("Serial Number (system): FVFXK0ABC123, c02xk0aajgh5", "Serial Number (system): SERIAL, HOST"),
        ("password=hunter2hunter2 'api_key': 'abcdef123456'", "password=**** 'api_key': '****'"),
    ],
)
def test_what_is_hidden(text, hidden):
    assert Redactor(ZOE).text(text) == hidden


@pytest.mark.parametrize(
    "text",
    [
        "Library not loaded: @rpath/_pywrap_tensorflow_internal.so",
        "/opt/homebrew/opt/python@3.11/bin/python3.11",
        "/job:localhost/replica:0/task:0/device:GPU:0",
        "see https://github.com/tensorflow/tensorflow/issues/61650",
        "google.protobuf.internal.builder and threading.local() in ~/.local/lib",
        "nvidia-cudnn-cu12==9.1.0.70 at 2026-01-02 10:11:12.131415",
        "a MacBook Pro with src/home/views.py",
    ],
)
def test_what_is_left_alone(hide, text):
    assert hide(text) == text


def test_a_home_that_is_a_link_stays_apart_from_where_it_leads():
    hide = Redactor(Identity("/u/max", other_homes=("/net/disk/u/max",))).text
    assert hide("/u/max/a -> /net/disk/u/max/a") == "~/a -> /HOME1/a"


def test_a_windows_home_in_either_spelling():
    hide = Redactor(Identity(r"C:\Users\Kim Lee", ("Kim Lee",))).text
    assert hide(r"c:/users/kim lee/a C:\\Users\\Kim Lee\\b C%3A%5CUsers%5CKim%20Lee%5Cc") == r"~/a ~\\b ~%5Cc"


def test_secrets_of_variables_in_their_encoded_forms(monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "https://kim:p%40ss-w0rd-9@index.example/simple")
    monkeypatch.setenv("DEPLOY_TOKEN", 'a/b+c"défgh')
    forms = ["p@ss-w0rd-9", quote('a/b+c"défgh', safe=""), json.dumps('a/b+c"défgh')[1:-1]]
    assert Redactor(Identity()).text(" ".join(forms)) == "**** **** ****"


def test_a_folder_in_a_secrets_variable_spoils_no_path(monkeypatch):
    monkeypatch.setenv("TOKEN_CACHE", "/usr/share")
    assert Redactor(Identity()).text("/usr/share/env") == "/usr/share/env"


def test_a_mac_is_asked_for_its_names_and_serial_number():
    said = {"ComputerName": "Kim's Mac\n", "IOPlatformExpertDevice": '  "IOPlatformSerialNumber" = "C02X"\n'}
    assert set(filter(None, mac_names(lambda argv: said.get(argv[-1])))) == {"Kim's Mac", "C02X"}


def facts_in(name, home):
    text = json.dumps(saved_report(name)["facts"]).replace('"~', '"' + json.dumps(home)[1:-1])
    return load_facts(json.loads(text))


@pytest.mark.parametrize(
    "name", ["tf", "max", "root", "python", "metal", "test", "keras", "adam", "rich", "lib"]
)
@pytest.mark.parametrize("source", ["broken-mac", "probed"])
def test_a_common_name_changes_nothing_but_the_home(name, source):
    report = redacted_report(facts_in(source, f"/Users/{name}"), Identity(f"/Users/{name}", (name,), (name,)))
    expected = judge_facts(facts_in(source, "~"))
    assert (report.facts, report.findings, report.plan) == (expected.facts, expected.findings, expected.plan)


@pytest.mark.parametrize("name", ["li.wu", "jb42", "5012345", "王芳", "tom"])
def test_a_short_name_that_is_no_word_is_hidden_everywhere(name):
    assert Redactor(Identity(users=(name,))).text(f"/opt/{name}/atomic.toml") == "/opt/USER/atomic.toml"


def test_a_common_name_is_hidden_where_it_stands_as_a_name():
    hide = Redactor(Identity("/Users/max", ("max",), ("studio",))).text
    text = "max@studio: reduce_max of max in /scratch/max/x, user=max, github.com/max/y"
    assert hide(text) == "USER@HOST: reduce_max of max in /scratch/USER/x, user=USER, github.com/USER/y"


def test_a_name_that_is_a_word_of_the_error_does_not_change_the_verdict():
    facts = facts_in("probed", "/Users/descriptors")
    error = "TypeError: Descriptors cannot be created directly."
    facts = replace(facts, probing=None, runs=(Run(MAIN_RUN, (Step("import", "raised", error=error),)),))
    report = redacted_report(facts, Identity("/Users/descriptors", ("descriptors",)))
    assert report.findings[0].id == judge_facts(facts).findings[0].id == "protobuf-mismatch"
    assert "/Users" not in report.render("json")


# Each holds "zq", which nothing in a sound report does.
WORDS = st.builds("{}zq{}".format, st.text("abkmstéø", min_size=1, max_size=4), st.text("aelnr", max_size=4))
RARE = WORDS | st.builds("{}{}{}{}".format, WORDS, st.sampled_from("._-"), WORDS, st.integers(0, 99))
ENCODINGS = st.sampled_from(
    [
        str,
        str.upper,
        lambda text: quote(text, safe=""),
        lambda text: quote(quote(text, safe=""), safe=""),
        lambda text: json.dumps(text).replace("/", "\\/"),
        lambda text: repr(text.encode()),
        lambda text: text.replace("/", "\\\\"),
        lambda text: unicodedata.normalize("NFD", text),
    ]
)
FRAMES = st.sampled_from(
    ["{}", "/Users/{}/a", "/opt/{}-tools/b", "x\n{}\n", "hello {}!", "{}s-iMac", "a_{}_b.py"]
)


@SEEDED
@given(RARE, RARE, ENCODINGS, FRAMES)
def test_no_rare_name_survives_in_any_form(user, host, encode, frame):
    facts = facts_in("broken-mac", f"/Users/{user}")
    said = " ".join(encode(frame.format(name)) for name in (user, host))
    step = Step("import", "raised", values={said: [said]}, error=said)
    facts = replace(facts, runs=(Run(MAIN_RUN, (step,), output=said),))
    report = redacted_report(facts, Identity(f"/Users/{user}", (user,), (f"{host}.local",)))
    assert "zq" not in report.render("json").replace(facts.packages.plugins[0].digest, "").lower()
    assert [f.id for f in report.findings] == [f.id for f in judge_facts(facts).findings]
    assert report.plan.install == judge_facts(facts).plan.install
