#!/bin/sh
# Installs the Nesso of this folder: ./install.sh [PREFIX], or ./install.sh --remove [PREFIX].
# PREFIX is /usr/local for root and ~/.local for anyone else. DESTDIR goes before it. No data is touched.
set -eu
from=$(dirname "$0")

remove=
if [ "${1:-}" = --remove ]; then
	remove=1
	shift
fi
if [ "$(id -u)" = 0 ]; then prefix=${1:-/usr/local}; else prefix=${1:-$HOME/.local}; fi
case $prefix in
-*) echo "Usage: $0 [--remove] [PREFIX]" >&2 && exit 2 ;;
/*) ;;
*) prefix=$PWD/$prefix ;;
esac
to=${DESTDIR:-}$prefix
entry=$to/share/applications/nesso.desktop
icon=share/pixmaps/nesso.png

if [ -n "$remove" ]; then
	rm -f "$to/bin/nesso" "$to/bin/nesso-desktop" "$entry" "$to/$icon"
	echo "Removed Nesso from $to. Its data folder is still there."
	exit
fi

umask 022
mkdir -p "$to/bin"
install -m 755 "$from"/bin/* "$to/bin"
if [ -f "$from/bin/nesso-desktop" ]; then
	mkdir -p "$to/share/applications" "$to/share/pixmaps"
	install -m 644 "$from/nesso.png" "$to/$icon"
	# Whole paths, because a desktop's PATH often lacks ~/.local/bin.
	cat >"$entry" <<-END
		[Desktop Entry]
		Type=Application
		Name=Nesso
		Comment=Carry your ERP's data into EspoCRM
		Comment[it]=Porta i dati del gestionale in EspoCRM
		Exec="$prefix/bin/nesso-desktop"
		Icon=$prefix/$icon
		Categories=Office;
		StartupWMClass=Nesso
	END
fi
echo "Installed Nesso in $to. Try: $prefix/bin/nesso demo --practice"
