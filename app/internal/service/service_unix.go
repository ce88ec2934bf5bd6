//go:build unix

package service

import (
	"context"
	"errors"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	system "github.com/kardianos/service"

	"nesso/engine/report"
)

func samePath(path string) string { return filepath.Clean(path) }

// keyFolder is outside the data folder, so that a copy of the data does not carry its key.
func keyFolder() string { return "/etc/nesso" }

func checkSystem() error {
	if !slices.Contains([]string{"linux-systemd", "darwin-launchd"}, system.Platform()) {
		return report.Say("service.unsupported")
	}
	if os.Geteuid() != 0 {
		return report.Say("service.needs_root")
	}
	return nil
}

func ownerID(path string) (int, error) {
	var stat syscall.Stat_t
	err := syscall.Stat(path, &stat)
	return int(stat.Uid), err
}

// owner gives a number for an account that only a directory service knows by name.
func owner(home string) (string, error) {
	id, err := ownerID(home)
	if err != nil {
		return "", err
	}
	if account, err := user.LookupId(strconv.Itoa(id)); err == nil {
		return account.Username, nil
	}
	return strconv.Itoa(id), nil
}

// writeKey leaves a file that only the owner of home can read.
func writeKey(path, key, home string) error {
	id, err := ownerID(home)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	// Chmod, because a strict umask would keep the service out of the folder.
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755), removeIfThere(path)); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(key), 0o400); err != nil {
		return err
	}
	return os.Chown(path, id, -1)
}

// Run only calls serve: systemd and launchd ask for a stop with a signal, which is the program's to catch.
func Run(ctx context.Context, _ string, serve func(context.Context) error) error { return serve(ctx) }

// OpenLog gives nil: systemd and launchd keep standard error themselves.
func OpenLog(string) io.WriteCloser { return nil }
