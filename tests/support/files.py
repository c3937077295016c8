"""One project in each format, and ways to judge it in this process."""

import json
from pathlib import Path

import tfdoctor

MAC = "sys_platform == 'darwin'"

# $TF is TensorFlow's version. Each has tensorflow-metal 1.2.0 for Macs, and Python 3.11 where it can say so.
FORMATS = {
    "requirements.txt": f"# ours\n--index-url https://index.example/simple\nrich>=13\n"
    f"tensorflow==$TF  # pinned\ntensorflow-metal==1.2.0 ; {MAC}\n",
    "hashed.txt": "tensorflow==$TF \\\n    --hash=sha256:aa \\\n    --hash=sha256:bb\n    # via project\n"
    f"tensorflow-metal==1.2.0 ; {MAC} \\\n    --hash=sha256:cc\n",
    "urls.txt": "-e .\nhttps://index.example/tensorflow-$TF-cp311-cp311-macosx_12_0_arm64.whl\n"
    f"tensorflow-metal @ https://index.example/tensorflow_metal-1.2.0-cp311-cp311-macosx.whl ; {MAC}\n",
    "pip-list.txt": "(.venv) $ pip list\nPackage          Version\n---------------- -------\n"
    "pip              25.0\ntensorflow       $TF\ntensorflow-metal 1.2.0\n\n"
    "[notice] A new release of pip is available\n",
    "conda-list.txt": "# Name  Version  Build  Channel\npython  3.11.9  h1_0  conda-forge\n"
    "tensorflow  $TF  pypi_0  pypi\ntensorflow-metal  1.2.0  pypi_0  pypi\n",
    "conda-export.txt": "python=3.11.9=h1_0\ntensorflow=$TF=pypi_0\ntensorflow-metal=1.2.0=pypi_0\n",
    "environment.yml": "name: ml\nchannels: [conda-forge]\ndependencies:\n  - conda-forge::python=3.11\n"
    "  - pip:\n      - tensorflow==$TF\n      - tensorflow-metal==1.2.0\n",
    "pyproject.toml": '[project]\nname = "ml"\nrequires-python = "==3.11.*"\ndependencies = [\n'
    f'    "tensorflow==$TF",\n    "tensorflow-metal==1.2.0; {MAC}",\n]\n',
    "poetry/pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.11"\ntensorflow = "$TF"\n'
    'tensorflow-metal = { version = "^1.2", platform = "darwin" }\n',
    "setup.cfg": "[options]\npython_requires = >=3.11,<3.12\ninstall_requires =\n    tensorflow==$TF\n"
    f"    tensorflow-metal==1.2.0; {MAC}\n",
    "Pipfile": '[requires]\npython_version = "3.11"\n\n[packages]\ntensorflow = "==$TF"\n'
    'tensorflow-metal = { version = "==1.2.0", sys_platform = "== \'darwin\'" }\n',
    "pixi.toml": '[workspace]\nplatforms = ["osx-arm64"]\n\n[dependencies]\npython = "3.11.*"\n\n'
    '[pypi-dependencies]\ntensorflow = "==$TF"\ntensorflow-metal = "==1.2.0"\n',
    "Pipfile.lock": json.dumps(
        {
            "_meta": {"requires": {"python_version": "3.11"}},
            "default": {
                "tensorflow": {"version": "==$TF"},
                "tensorflow-metal": {"version": "==1.2.0", "markers": MAC},
            },
        },
        indent=4,
    ),
    "pylock.toml": 'lock-version = "1.0"\nrequires-python = "==3.11.*"\n\n[[packages]]\nname = "tensorflow"\n'
    'version = "$TF"\n\n[[packages]]\nname = "tensorflow-metal"\nversion = "1.2.0"\n'
    "marker = \"'gpu' in extras\"\n",
}
GOOD, BAD = "2.18.1", "2.20.0"
# The files that people write, and that a fix gives lines for.
EDITABLE = [
    "requirements.txt",
    "environment.yml",
    "pyproject.toml",
    "poetry/pyproject.toml",
    "setup.cfg",
    "Pipfile",
    "pixi.toml",
]


def sample(name, tensorflow):
    return FORMATS[name].replace("$TF", tensorflow)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def judge(text, name="requirements-mac.txt", **options):
    return tfdoctor.check(files=write(name, text), **options)


def verdict(report):
    """But for the warning that every recent plugin gets."""
    return {f.id: f.severity for f in report.findings if f.id != "activation-dropped"}
