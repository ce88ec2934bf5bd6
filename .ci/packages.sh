# Sourced by the scripts that need Debian's packages. Writes nothing on standard output.

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
	command -v apt-get >/dev/null && { [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; }
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

refresh_packages() {
	[ -n "${packages_refreshed:-}" ] || apt_get update || true
	packages_refreshed=1
}

# install_packages NAME... installs those that are missing.
install_packages() {
	local name missing=()
	for name; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] || missing+=("$name")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	can_install || fail "Install these Debian packages, or your system's equivalents, and try again: ${missing[*]}"
	echo "Installing ${missing[*]}" >&2
	refresh_packages
	apt_get install -y --no-install-recommends "${missing[@]}" ||
		fail "Install these packages and try again: ${missing[*]}"
}
