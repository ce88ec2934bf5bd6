//go:build unix && !darwin

package service

import (
	"os"
	"path/filepath"
	"strings"
)

func loginItem(program string) (path, text string, err error) {
	// The format escapes twice: for the command line, and then for the file.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, "%", "%%", "\n", `\n`).Replace(program)
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "nesso-desktop.desktop"),
		"[Desktop Entry]\nType=Application\nName=Nesso\nExec=\"" + quoted + "\"\nTerminal=false\n", err
}
