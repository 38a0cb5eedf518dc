# The set-up that scripts/quickstart, scripts/test and .ci/run share. Source it in the checkout's root.
# It makes .venv if that is missing, and activates it. PYTHON chooses the interpreter of a new one.

# Addons has wheels for Python 3.11, so that comes first. Then any Python that TensorFlow has wheels for.
find_python() {
    local name newest
    for newest in 14 99; do
        for name in python3.11 "$(pyenv prefix 3.11 2>/dev/null)/bin/python3.11" python3 python python3.{14,13,12,10}; do
            if "$name" -c "import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null; then
                echo "$name"
                return
            fi
        done
    done
    echo "nncorr needs Python 3.10 or later, and none was found. Install one, or name it in PYTHON." >&2
    return 1
}

# install_nncorr [EXTRAS]: the checkout, editable. It takes a moment when nothing has changed.
install_nncorr() {
    echo "Installing nncorr${1:+[$1]} into .venv" >&2
    uv pip install --quiet --editable ".${1:+[$1]}"
}

if [ ! -x .venv/bin/uv ]; then
    python=${PYTHON:-$(find_python)}
    "$python" -m venv .venv
    .venv/bin/python -m pip install --quiet --disable-pip-version-check uv
fi
. .venv/bin/activate
# uv doesn't read pip's settings, and many users reach packages only through a mirror set there.
export UV_INDEX_URL=${UV_INDEX_URL:-${PIP_INDEX_URL:-$(python -m pip config get global.index-url 2>/dev/null || true)}}
# Without bytecode, each process that imports TensorFlow spends 20 s compiling it.
unset PYTHONDONTWRITEBYTECODE
