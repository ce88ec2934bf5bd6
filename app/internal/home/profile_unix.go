//go:build !windows

package home

import "os"

// profile gives the folder of the user's settings. Only Windows has a roaming one too.
func profile() (local, roaming string, err error) {
	local, err = os.UserConfigDir()
	return local, "", err
}
