//go:build !windows

package trial

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func installFolders() []string {
	folders := []string{"/usr/local/bin", "/opt/homebrew/bin", "/Applications/Docker.app/Contents/Resources/bin"}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, ".docker", "bin"))
	}
	return folders
}

// detach gives the command a process group, so that cancelling also ends the Compose plugin under it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
