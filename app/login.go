package app

import (
	"os"

	"nesso/app/internal/service"
	"nesso/engine/report"
)

// StartsAtLogin is true when the user's login starts the program that is running now.
func StartsAtLogin() bool {
	program, err := os.Executable()
	return err == nil && service.StartsAtLogin(program)
}

// SetStartAtLogin has the user's login start the program that is running now, or no longer.
func SetStartAtLogin(on bool) error {
	program, err := os.Executable()
	if err == nil {
		err = service.SetStartAtLogin(program, on)
	}
	if err != nil {
		return report.Say("service.login_failed").Because(err)
	}
	return nil
}
