# Functions that find or install what the other scripts need. Source this from the repository's root.
# shellcheck shell=sh

have() { command -v "$1" >/dev/null 2>&1; }

# apt_install WHAT PACKAGE... says what it is about to do, since it changes the machine.
apt_install() {
  what=$1
  shift
  if ! have apt-get; then
    echo "$what is needed and was not found. Install it, then run this again." >&2
    exit 1
  fi
  echo "$what was not found, so installing with apt-get: $*" >&2
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if [ -z "${apt_updated:-}" ]; then
    $sudo apt-get update -qq
    apt_updated=yes
  fi
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_go() {
  have go && return
  if [ ! -x /usr/local/go/bin/go ]; then
    echo "Go is needed and was not found. Install it from https://go.dev/dl/, then run this again." >&2
    exit 1
  fi
  PATH=$PATH:/usr/local/go/bin
}

# Stable Yandex Browser does not count: it will not load an extension by itself.
need_browser() {
  [ -n "${YBMCP_TEST_BROWSER:-}" ] && return
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser vivaldi; do
    have "$name" && return
  done
  # Elsewhere browsers are not on PATH, and the program itself knows where to look.
  [ "$(uname)" = Linux ] || return 0
  apt_install "A Chromium-family browser" chromium fonts-dejavu-core
}

# Sets older_browser to the oldest Chromium that Debian offers beside the newest, unpacked into .tools. Fails if
# there is none. Yandex Browser's engine is always some releases behind.
find_older_browser() {
  older_browser=$PWD/.tools/older-chromium/usr/lib/chromium/chromium
  [ -x "$older_browser" ] && return
  have apt-cache || return 1
  versions=$(apt-cache madison chromium | awk '{ print $3 }' | sort -uV)
  oldest=$(echo "$versions" | head -n 1)
  [ "$oldest" != "$(echo "$versions" | tail -n 1)" ] || return 1
  echo "Unpacking Chromium $oldest into .tools." >&2
  mkdir -p .tools
  unpacked=$(mktemp -d .tools/unpacking.XXXXXX)
  # A failed download must not pass for a system that has no older browser.
  (cd "$unpacked" && apt-get download -qq "chromium=$oldest" "chromium-common=$oldest" &&
    for package in ./*.deb; do dpkg -x "$package" . && rm "$package" || exit; done) || exit
  mv "$unpacked" .tools/older-chromium
}

need_xvfb() {
  [ "$(uname)" = Linux ] || return 0
  have Xvfb || apt_install Xvfb xvfb
  have xdotool || apt_install xdotool xdotool
  have openbox || apt_install Openbox openbox
}

# One test records a job in Django's admin.
need_django() {
  for python in python3 /usr/bin/python3; do
    if "$python" -c 'import django' 2>/dev/null; then return 0; fi
  done
  apt_install Django python3-django
}

need_node_modules() {
  have npm || apt_install Node.js nodejs npm
  if [ ! -f node_modules/.package-lock.json ] || [ -n "$(find package-lock.json -newer node_modules/.package-lock.json)" ]; then
    echo "Installing the npm packages that the tests and linters use, into node_modules." >&2
    npm ci --loglevel=error
  fi
}

need_golangci_lint() {
  PATH=$PWD/.tools/bin:$PATH
  have golangci-lint && return
  echo "Installing golangci-lint into .tools." >&2
  if have micromamba; then
    micromamba create -y -q -p "$PWD/.tools" -c conda-forge golangci-lint=2.12.2 && return
  fi
  GOBIN=$PWD/.tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
}
