# Sourced by the other scripts. Needs only python3.
root=$(cd "$(dirname "$0")/.." && pwd)

# Without bytecode, every start of tfdoctor and of TensorFlow compiles them anew.
unset PYTHONDONTWRITEBYTECODE

install_debian_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Please install these first, or their equivalents: $*" >&2
        exit 2
    fi
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@" >&2
}

# make_environment FOLDER REQUIREMENT: makes it once, and again whenever pyproject.toml changes.
make_environment() {
    cmp -s "$root/pyproject.toml" "$1/pyproject.toml" && return
    echo "Setting up $1" >&2
    python3 -c 'import ensurepip' 2>/dev/null || install_debian_packages python3-venv
    python3 -m venv "$1"
    # Apple's Python comes with a pip that is too old for an editable install.
    "$1/bin/python" -m pip install -qq --disable-pip-version-check 'pip>=22.3' >&2
    "$1/bin/python" -m pip install -qq --disable-pip-version-check -e "$2" >&2
    cp "$root/pyproject.toml" "$1/pyproject.toml"
}
