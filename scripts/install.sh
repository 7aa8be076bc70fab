#!/bin/sh
# Installs a released cabecao on Linux or macOS, once its checksum matches.
#   CABECAO_REPOSITORY  owner/name. The copy of this script in a release has its own filled in.
#   CABECAO_VERSION     such as v0.1.0 (default: the latest release)
#   CABECAO_PREFIX      the executable goes to its bin/ (default: ~/.local)
#   CABECAO_SERVER      a mirror with the same paths (default: https://github.com)
set -eu

released_from=""

fail() {
  printf 'cabecao was not installed: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

asset_name() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=macos ;;
    MINGW* | MSYS* | CYGWIN*) os=windows ;;
    *) fail "there is no release for $(uname -s). Use the npm tarball, or build from a clone." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no release for $(uname -m)." ;;
  esac
  if [ $os = windows ]; then echo "cabecao-$os-$arch.exe"; else echo "cabecao-$os-$arch"; fi
}

download() {
  curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 30 --retry 2 --output "$2" "$1" ||
    fail "$1 could not be downloaded. Check the repository, the version and your connection."
}

sha256() {
  if has sha256sum; then sha256sum <"$1"; else shasum -a 256 <"$1"; fi | cut -d ' ' -f 1
}

# In a function, so that a script cut short on its way to `sh` does nothing.
main() {
  repository=${CABECAO_REPOSITORY:-$released_from}
  [ -n "$repository" ] || fail "set CABECAO_REPOSITORY to the owner/name that publishes it."
  has curl || fail "curl is missing. Install it first."
  has sha256sum || has shasum || fail "sha256sum is missing, so the download could not be checked."
  asset=$(asset_name)
  version=${CABECAO_VERSION:-latest}
  if [ "$version" = latest ]; then release=latest/download; else release=download/v${version#v}; fi
  address=${CABECAO_SERVER:-https://github.com}/$repository/releases/$release
  bin=${CABECAO_PREFIX:-$HOME/.local}/bin
  case $asset in *.exe) name=cabecao.exe ;; *) name=cabecao ;; esac

  # Beside its destination, so that it arrives by one rename, and /tmp need not allow programs.
  mkdir -p "$bin" || fail "$bin cannot be made. Set CABECAO_PREFIX to a folder of yours."
  stage=$(mktemp -d "$bin/.cabecao.XXXXXX") || fail "$bin is not writable. Set CABECAO_PREFIX to a folder of yours."
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  download "$address/SHA256SUMS" "$stage/sums"
  expected=$(tr -d '\r' <"$stage/sums" | awk -v name="$asset" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$expected" ] || fail "SHA256SUMS does not list $asset."
  download "$address/$asset" "$stage/$name"
  [ "$(sha256 "$stage/$name")" = "$expected" ] || fail "the checksum of $asset is wrong. Try again; if it stays, report it."
  chmod 755 "$stage/$name"
  installed=$("$stage/$name" --version </dev/null) || fail "$asset does not run here. On Linux it needs glibc."
  mv -f "$stage/$name" "$bin/$name"

  printf 'Installed cabecao %s in %s\n' "$installed" "$bin"
  has git || echo "It needs git, which is missing."
  case :$PATH: in
    *:"$bin":*) echo "Next: cabecao init" ;;
    *) printf 'Add %s to your PATH. Then: cabecao init\n' "$bin" ;;
  esac
}

main
