//go:build !cgo || ci

package desktop

import (
	"fyne.io/fyne/v2"

	"nesso/ui/internal/keyboard"
)

// HandKeys does nothing in a build that opens no real window. Tests give their keys to the keyboard themselves.
func HandKeys(fyne.Window, *keyboard.Keyboard) {}
