# Sourced by the other scripts. Each `need_` function installs what is missing, and says so.
# Everything but the browsers goes into one folder outside the checkout, so that a fresh clone reuses it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TOOLS=${CLASSLENS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/classlens/toolchain}
export PATH="$TOOLS/bin:$TOOLS/cargo/bin:$PATH:$HOME/.cargo/bin"
RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
AXE_VERSION=4.10.3
WASM=wasm32-unknown-unknown

say() { echo "classlens: $*" >&2; }
fail() { say "$*" && exit 1; }
has() { command -v "$1" >/dev/null; }

# Runs a command with no input, and ends it after so many seconds. macOS has no `timeout`.
within() {
  local seconds=$1 status=0 job watchdog
  shift
  "$@" </dev/null &
  job=$!
  (for _ in $(seq "$seconds"); do
    sleep 1
    kill -0 "$job" || exit
  done && kill "$job") >/dev/null 2>&1 &
  watchdog=$!
  wait "$job" || status=$?
  kill "$watchdog" 2>/dev/null || true
  return "$status"
}

conda_program() { for program in micromamba mamba conda; do has "$program" && echo "$program" && return; done; }

from_conda() {
  local conda verb=create
  conda=$(conda_program) || return 1
  [ -d "$TOOLS/conda-meta" ] && verb=install
  # conda will not create an environment in a folder that already holds other tools, unless it is marked as one.
  [ -d "$TOOLS" ] && mkdir -p "$TOOLS/conda-meta" && touch "$TOOLS/conda-meta/history" && verb=install
  say "installing $* from conda-forge into $TOOLS"
  within 1200 "$conda" "$verb" --quiet --yes --prefix "$TOOLS" --override-channels --channel conda-forge "$@" >&2
  local status=$?
  hash -r
  return "$status"
}

from_cargo() {
  say "building $1 $2 into $TOOLS, which takes some minutes"
  within 3000 cargo install --quiet --locked --root "$TOOLS/cargo" "$1" --version "$2"
  hash -r
}

from_apt() {
  local sudo=()
  has apt-get || return 1
  [ "$(id -u)" = 0 ] || sudo=(sudo -n)
  say "installing $* with apt"
  within 300 ${sudo[@]+"${sudo[@]}"} apt-get update -qq >&2 &&
    within 1200 ${sudo[@]+"${sudo[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

rust_is_ready() {
  local oldest own
  oldest=$(sed -n 's/^rust-version = "1\.\([0-9]*\)"/\1/p' Cargo.toml)
  own=$(rustc --version 2>/dev/null | cut -d. -f2) && [ "$own" -ge "$oldest" ] &&
    [ -d "$(rustc --print target-libdir --target $WASM)" ]
}

need_rust() {
  rust_is_ready && return
  if has rustup; then
    # Where rustup cannot download, it waits rather than fails. With conda at hand, it is not worth waiting for.
    local patience=900
    conda_program >/dev/null && patience=30
    say "adding the $WASM target with rustup"
    if within "$patience" rustup target add $WASM; then
      rust_is_ready && return
      say "installing Rust $RUST_VERSION with rustup, since the default toolchain is too old"
      within 900 rustup toolchain install $RUST_VERSION --profile default --target $WASM && export RUSTUP_TOOLCHAIN=$RUST_VERSION && return
    fi
  fi
  from_conda rust=$RUST_VERSION rust-std-$WASM=$RUST_VERSION trunk binaryen && rust_is_ready ||
    fail "could not get Rust with the $WASM target. Install rustup or micromamba, and try again."
}

need_build_tools() {
  need_rust
  has openssl || from_apt openssl || fail "please install openssl."
  has trunk || from_conda trunk binaryen || from_cargo trunk $TRUNK_VERSION
  local wanted
  wanted=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $wanted" ] || from_cargo wasm-bindgen-cli "$wanted"
  within 900 cargo fetch --locked --quiet
}

need_linters() {
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    say "adding clippy and rustfmt with rustup"
    within 600 rustup component add clippy rustfmt
  fi
  need_python lint ruff==0.14.10 mypy==1.19.1
}

# need_python NAME PACKAGE...: a virtual environment in $TOOLS/python-NAME.
need_python() {
  local folder="$TOOLS/python-$1"
  shift
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ] && return
  python3 -c 'import ensurepip' 2>/dev/null || from_apt python3-venv || from_conda python || fail "please install Python 3."
  say "installing $* with pip into $folder"
  python3 -m venv "$folder"
  within 1200 "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" >"$folder/installed"
}

need_chromium() {
  has chromedriver && { has chromium || has chromium-browser || has google-chrome || [ -d "/Applications/Google Chrome.app" ]; } && return
  from_apt chromium chromium-driver && return
  has brew && say "installing Chrome and its driver with Homebrew" && within 1200 brew install --cask google-chrome chromedriver && return
  fail "please install Chromium and chromedriver (on Debian: sudo apt-get install chromium chromium-driver)."
}

need_firefox() {
  if ! has firefox && ! has firefox-esr && [ ! -d /Applications/Firefox.app ]; then
    from_apt firefox-esr || from_conda firefox || { has brew && within 1200 brew install --cask firefox; } || fail "please install Firefox."
  fi
  has geckodriver || from_conda geckodriver || from_cargo geckodriver 0.36.0
}

need_axe() {
  export AXE_SCRIPT="$TOOLS/axe-$AXE_VERSION/node_modules/axe-core/axe.min.js"
  [ -f "$AXE_SCRIPT" ] && return
  has npm || from_conda nodejs || from_apt npm || fail "please install npm."
  say "installing axe-core $AXE_VERSION with npm into $TOOLS"
  mkdir -p "$TOOLS/axe-$AXE_VERSION"
  within 600 npm install --silent --no-audit --no-fund --prefix "$TOOLS/axe-$AXE_VERSION" axe-core@$AXE_VERSION
}
