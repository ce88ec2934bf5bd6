//go:build !windows && !darwin

package desktop

import (
	"time"

	"github.com/godbus/dbus/v5"
)

// busPatience keeps a session bus that hangs from holding the window back.
const busPatience = 300 * time.Millisecond

// hasTray asks the desktop, since Fyne only logs a tray that is missing, and a hidden window would be lost.
func hasTray() bool {
	answer := make(chan bool, 1)
	go func() { answer <- trayOnBus() }()
	select {
	case found := <-answer:
		return found
	case <-time.After(busPatience):
		return false
	}
}

func trayOnBus() (found bool) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return false
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return false
	}
	err = bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&found)
	return err == nil && found
}
