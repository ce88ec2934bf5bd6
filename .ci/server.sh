# Sourced by the scripts in servers/, which take a folder, start a private server with its data in there,
# leave NAME.pid beside the data and print the variables that point the tests at it.

. "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

[ $# = 1 ] || fail "usage: $0 FOLDER"
name=$(basename "$0")
mkdir -p "$1/$name"
folder=$(cd "$1" && pwd)
data=$folder/$name
log=$folder/$name.log
PATH=$PATH:/usr/sbin

running() {
	[ -f "$folder/$name.pid" ] && grep -qs . "/proc/$(cat "$folder/$name.pid")/cmdline"
}

# choose_port FIRST sets port to that of the running server, or to the first free one.
choose_port() {
	if ! running; then
		port=$1
		while grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
		echo "$port" >"$folder/$name.port"
	fi
	port=$(cat "$folder/$name.port")
}

# start COMMAND... leaves the server running, with no hold on the caller's output.
start() {
	"$@" </dev/null >>"$log" 2>&1 &
	echo $! >"$folder/$name.pid"
}

quietly() {
	"$@" >>"$log" 2>&1 || fail "$name could not be set up:" "$(tail -n 20 "$log")"
}

# await COMMAND... waits up to a minute for the command to succeed.
await() {
	for _ in $(seq 300); do
		"$@" >/dev/null 2>&1 && return
		sleep 0.2
		running || break
	done
	fail "$name did not start:" "$(tail -n 20 "$log")"
}
