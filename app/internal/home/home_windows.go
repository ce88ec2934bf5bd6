package home

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// profile gives the folders of the user's settings: the one that stays on this computer, and the one that follows the user.
func profile() (local, roaming string, err error) {
	local, err = os.UserCacheDir()
	return local, os.Getenv("AppData"), err
}

func isRemote(path string) bool {
	volume := strings.ToUpper(filepath.VolumeName(path))
	switch {
	case strings.HasPrefix(volume, `\\?\UNC`), strings.HasPrefix(volume, `\\.\UNC`):
		return true
	case strings.HasPrefix(volume, `\\`) && !strings.HasPrefix(volume, `\\?\`) && !strings.HasPrefix(volume, `\\.\`):
		return true
	}
	root, err := windows.UTF16PtrFromString(volume + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
