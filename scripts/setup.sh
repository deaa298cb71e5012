#!/bin/sh
# The parts of set-up that pip cannot do. The Makefile runs `setup.sh venv` and `setup.sh pango`.
set -eu

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

ask_to_run() {
    fail "$1 is missing. Run this, then make again:" "    $2"
}

install_with_apt() {
    what=$1
    shift
    [ "$(id -u)" = 0 ] || ask_to_run "$what" "sudo apt-get update && sudo apt-get install -y $*"
    echo "Installing $what."
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "Python 3.11 or newer is needed. If you have one, name it: make PYTHON=/path/to/python"
}

create_venv() {
    python=$(find_python)
    # Debian and Ubuntu ship ensurepip apart from Python.
    if ! "$python" -c 'import ensurepip' 2>/dev/null && has apt-get; then
        version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
        install_with_apt "Python's venv module" "python$version-venv"
    fi
    "$python" -m venv .venv
}

ensure_pango() {
    # WeasyPrint loads Pango as it is imported.
    if .venv/bin/python -c 'import weasyprint' >/dev/null 2>&1; then
        return
    elif has apt-get; then
        install_with_apt Pango libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
    elif has dnf; then
        ask_to_run Pango "sudo dnf install -y pango"
    elif has pacman; then
        ask_to_run Pango "sudo pacman -S pango"
    elif [ "$(uname)" = Darwin ]; then
        ask_to_run Pango "brew install weasyprint"
    else
        fail "Pango is missing. Install your system's pango package, then run make again."
    fi
}

case ${1:-} in
venv) create_venv ;;
pango) ensure_pango ;;
*) fail "usage: setup.sh venv|pango" ;;
esac
