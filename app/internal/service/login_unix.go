//go:build unix

package service

import (
	"os"
	"path/filepath"
)

// StartsAtLogin is true when the user's login starts this very program.
func StartsAtLogin(program string) bool {
	path, text, err := loginItem(program)
	if err != nil {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && string(found) == text
}

// SetStartAtLogin adds or removes the user's login item.
func SetStartAtLogin(program string, on bool) error {
	path, text, err := loginItem(program)
	if err != nil {
		return err
	}
	if !on {
		return removeIfThere(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
