//go:build !windows

package folder

import (
	"errors"
	"os"
	"syscall"
)

func openShared(path string) (*os.File, error) { return os.Open(path) }

// isInUse is how a mounted Windows share refuses a file that is open there.
func isInUse(err error) bool { return errors.Is(err, syscall.EBUSY) }

func isOpenElsewhere(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return isInUse(err)
}
