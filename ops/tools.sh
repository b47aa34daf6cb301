# shellcheck shell=bash
# Sourced by ops/run, ops/test and every check. It moves to the repository's root, and offers one
# `need_` function for each tool: take it from PATH, else install it and say so, else say what to get.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=$ROOT/.tools
cd "$ROOT"
export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$TOOLS/bin:$TOOLS/node_modules/.bin

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
give_up() {
  say "error: $*"
  exit 2
}

# Whether this is `ops/test --quick`, in which a check leaves out its slow part, or all of itself.
quick() { [ -n "${CAROM_TEST_QUICK:-}" ]; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    return 1
  fi
}

# install_package WHAT APT_PACKAGES [DNF_PACKAGES [BREW_PACKAGES]]
install_package() {
  local what=$1 apt dnf brew
  read -ra apt <<<"$2"
  read -ra dnf <<<"${3:-}"
  read -ra brew <<<"${4:-}"
  if have apt-get; then
    say "Installing $what: apt-get install ${apt[*]}"
    # One unreachable source fails the update, though the others may have the package.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${apt[@]}" >&2 && return
  elif have dnf && [ -n "${3:-}" ]; then
    say "Installing $what: dnf install ${dnf[*]}"
    as_root dnf install -y -q "${dnf[@]}" >&2 && return
  elif have brew && [ -n "${4:-}" ]; then
    say "Installing $what: brew install ${brew[*]}"
    brew install "${brew[@]}" >&2 && return
  fi
  give_up "could not install $what. Install it (on Debian: ${apt[*]}), then run this again."
}

# need COMMAND APT_PACKAGES [DNF_PACKAGES [BREW_PACKAGES]]
need() { have "$1" || install_package "$@"; }

# need_npm COMMAND PACKAGE@VERSION
need_npm() {
  have "$1" && return
  need npm npm npm node
  say "Installing $1 under .tools/: npm install $2"
  mkdir -p "$TOOLS"
  npm install --prefix "$TOOLS" --no-audit --no-fund --loglevel=error "$2" >&2 ||
    give_up "could not install $2 from npm. Put $1 on PATH, then run this again."
}

# at_least LOWEST_VERSION VERSION
at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n1)" = "$1" ]; }

rust_is_new_enough() {
  local found
  found=$(cargo --version 2>/dev/null | cut -d' ' -f2) || return 1
  at_least "$1" "$found"
}

need_rust() {
  local lowest
  lowest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml | sort -V | tail -n1)
  have cc || install_package "a C compiler" "gcc libc6-dev" gcc
  need make make make
  rust_is_new_enough "$lowest" && return

  # A system's older cargo must not shadow the one that rustup brings.
  export PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH RUSTUP_TOOLCHAIN=stable
  rust_is_new_enough "$lowest" && return
  if have rustup; then
    say "Installing Rust $lowest or later: rustup toolchain install stable"
    rustup toolchain install stable >&2 || true
  else
    need curl "curl ca-certificates" curl
    say "Installing Rust under ~/.rustup and ~/.cargo, from https://rustup.rs"
    curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 || true
  fi
  hash -r
  rust_is_new_enough "$lowest" ||
    give_up "could not install Rust. Get $lowest or later from https://rustup.rs, then run this again."
}

# need_cargo SUBCOMMAND RUSTUP_COMPONENT
need_cargo() {
  need_rust
  cargo "$1" --version >/dev/null 2>&1 && return
  say "Installing $2: rustup component add $2"
  rustup component add "$2" >&2 || give_up "could not install $2. Add it to your Rust toolchain."
}

# Looks where carom itself looks: see backend/devtools/src/postgres/programs.rs.
need_postgres() {
  local initdb
  if [ -n "${CAROM_POSTGRES_BIN:-}" ] || have initdb; then return; fi
  for initdb in /usr/lib/postgresql/*/bin/initdb /usr/{pgsql-,local/pgsql}*/bin/initdb \
    /{opt/homebrew,usr/local}/opt/postgresql*/bin/initdb \
    /Applications/Postgres.app/Contents/Versions/*/bin/initdb; do
    if [ -x "$initdb" ]; then return; fi
  done
  install_package Postgres postgresql postgresql-server postgresql@17
}

need_haproxy() {
  export PATH=$PATH:/usr/sbin
  need haproxy haproxy haproxy haproxy
}

# install_conda NAME "PACKAGE=VERSION..." WHAT_TO_GET puts packages of conda-forge in .tools/NAME.
install_conda() {
  local installer packages
  read -ra packages <<<"$2"
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    give_up "could not install $1, since there is no micromamba or conda. Get $3, then run this again."
  say "Installing $2 under .tools/$1, from conda-forge"
  "$installer" create -y -q -c conda-forge --override-channels -p "$TOOLS/$1" "${packages[@]}" >&2 ||
    give_up "could not install $2. Get $3, then run this again."
}

# SDK 8 has the references for .NET Standard 2.1 built in; later ones would ask NuGet for them.
need_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  if have dotnet && [[ $(dotnet --list-sdks) =~ (^|$'\n')8\. ]]; then return; fi
  export DOTNET_ROOT=$TOOLS/dotnet/lib/dotnet
  [ -x "$DOTNET_ROOT/dotnet" ] || install_conda dotnet dotnet-sdk=8.0.408 "the .NET 8 SDK from https://dot.net"
  export PATH=$DOTNET_ROOT:$PATH
}

# Debian's Mono 6.8 cannot run .NET Standard 2.1.
need_mono() {
  if have mono && [[ $(mono --version=number) == 6.1[2-9]* ]]; then return; fi
  [ -x "$TOOLS/mono/bin/mono" ] || install_conda mono mono=6.12.0.199 "Mono 6.12 from https://www.mono-project.com"
  export PATH=$TOOLS/mono/bin:$PATH
}

# need_node LOWEST_VERSION, which is 22 at most
need_node() {
  have node && have npm && at_least "v$1" "$(node --version)" && return
  [ -x "$TOOLS/node/bin/node" ] || install_conda node nodejs=22 "Node $1 or later from https://nodejs.org"
  export PATH=$TOOLS/node/bin:$PATH
}

# need_node_modules DIR installs the packages that DIR/package-lock.json pins.
need_node_modules() {
  if [ ! "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ]; then
    say "Installing packages under $1/node_modules: npm ci"
    (cd "$1" && npm ci --loglevel=error >&2) || give_up "could not install them from npm."
  fi
  export PATH=$ROOT/$1/node_modules/.bin:$PATH
}

need_console_tools() {
  need_node 20.19
  need_node_modules tests/console
}

need_venv() {
  python3 -c 'import ensurepip' 2>/dev/null || install_package "Python's venv" python3-venv python3 python
}

# Sets CAROM_OPEN_SPIEL_PYTHON to a Python that has OpenSpiel. Its games are one compiled module, so
# NumPy, SciPy and the other packages that its algorithms need are left out.
need_open_spiel() {
  local version=2.0.2
  local folder=$TOOLS/open_spiel-$version
  export CAROM_OPEN_SPIEL_PYTHON=$folder/bin/python
  if "$CAROM_OPEN_SPIEL_PYTHON" -c 'import pyspiel' 2>/dev/null; then return; fi
  need_venv
  say "Installing OpenSpiel $version under .tools/, from PyPI"
  python3 -m venv --clear "$folder" >&2 &&
    "$folder/bin/pip" install -q --no-compile --no-deps --only-binary :all: "open_spiel==$version" >&2 && return
  give_up "could not install open_spiel $version. Put a python3 for which PyPI has it on PATH, then run this again."
}

# Sets CHROMIUM to the browser's path, unless it is set already.
need_chromium() {
  find_chromium() { type -P chromium chromium-browser google-chrome | head -n1 || true; }
  [ -n "${CHROMIUM:-$(find_chromium)}" ] || install_package Chromium chromium chromium
  export CHROMIUM=${CHROMIUM:-$(find_chromium)}
}

# Sets CAROM_LAST_RELEASE to the path of the last release's `carom`, unless it is set already. The
# file ops/last-release names that release's commit, which is built once and kept under .tools/.
need_last_release() {
  local commit folder
  if [ -n "${CAROM_LAST_RELEASE:-}" ]; then
    [[ -f $CAROM_LAST_RELEASE && -x $CAROM_LAST_RELEASE ]] ||
      give_up "CAROM_LAST_RELEASE is $CAROM_LAST_RELEASE, which is not a program."
    CAROM_LAST_RELEASE=$(realpath "$CAROM_LAST_RELEASE")
    export CAROM_LAST_RELEASE
    return
  fi
  commit=$(<ops/last-release)
  folder=$TOOLS/release-$commit
  export CAROM_LAST_RELEASE=$folder/carom
  if [ -x "$CAROM_LAST_RELEASE" ]; then return; fi

  need_rust
  need git git git git
  git cat-file -e "$commit^{commit}" 2>/dev/null ||
    give_up "this clone lacks commit $commit. Run git fetch --unshallow, or set CAROM_LAST_RELEASE to that release's carom."
  say "Building the last release under .tools/, from commit $commit"
  mkdir -p "$folder/source"
  git archive "$commit" | tar -x -C "$folder/source"
  (cd "$folder/source" && cargo build --release --locked --bin carom --target-dir target >&2) ||
    give_up "could not build commit $commit."
  mv "$folder/source/target/release/carom" "$CAROM_LAST_RELEASE"
  rm -rf "$folder/source"
}
