package service

import (
	"errors"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey   = `Software\Microsoft\Windows\CurrentVersion\Run`
	runValue = "Nesso"
)

// StartsAtLogin is true when the user's login starts this very program.
func StartsAtLogin(program string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	command, _, err := key.GetStringValue(runValue)
	return err == nil && strings.EqualFold(command, `"`+program+`"`)
}

// SetStartAtLogin adds or removes the user's login item.
func SetStartAtLogin(program string, on bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if on {
		return key.SetStringValue(runValue, `"`+program+`"`)
	}
	if err := key.DeleteValue(runValue); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
