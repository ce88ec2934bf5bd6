//go:build cgo && !ci

package desktop

import (
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"nesso/ui/internal/keyboard"
)

var keyNames = map[glfw.Key]fyne.KeyName{
	glfw.KeyTab: fyne.KeyTab, glfw.KeyEnter: fyne.KeyReturn, glfw.KeyKPEnter: fyne.KeyEnter, glfw.KeyEscape: fyne.KeyEscape,
	glfw.KeySpace: fyne.KeySpace, glfw.KeyUp: fyne.KeyUp, glfw.KeyDown: fyne.KeyDown, glfw.KeyLeft: fyne.KeyLeft,
	glfw.KeyRight: fyne.KeyRight, glfw.KeyPageUp: fyne.KeyPageUp, glfw.KeyPageDown: fyne.KeyPageDown,
	glfw.KeyHome: fyne.KeyHome, glfw.KeyEnd: fyne.KeyEnd, glfw.KeyF1: fyne.KeyF1, glfw.KeyF6: fyne.KeyF6, glfw.KeyF8: fyne.KeyF8,
}

var modifiers = map[glfw.ModifierKey]fyne.KeyModifier{
	glfw.ModShift: fyne.KeyModifierShift, glfw.ModControl: fyne.KeyModifierControl,
	glfw.ModAlt: fyne.KeyModifierAlt, glfw.ModSuper: fyne.KeyModifierSuper,
}

// HandKeys shows each key of a window to its keyboard before Fyne gets it. The window must have been shown.
// Fyne gives a key only to the widget that has the focus, and has no hook before that, so this uses GLFW's.
func HandKeys(window fyne.Window, keys *keyboard.Keyboard) {
	var native *glfw.Window
	if drawn, ok := window.(interface{ RunWithContext(func()) }); ok {
		drawn.RunWithContext(func() { native = glfw.GetCurrentContext() })
	}
	if native == nil {
		fyne.LogError("the window has no GLFW handle, so only Fyne's own keys work", nil)
		return
	}
	var (
		key    glfw.KeyCallback
		click  glfw.MouseButtonCallback
		scroll glfw.ScrollCallback
	)
	key = native.SetKeyCallback(func(w *glfw.Window, code glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
		if action == glfw.Release || !keys.Press(strokeOf(code, scancode, held), action == glfw.Repeat) {
			key(w, code, scancode, action, held)
		}
	})
	click = native.SetMouseButtonCallback(func(w *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		keys.Rest()
		click(w, button, action, held)
	})
	scroll = native.SetScrollCallback(func(w *glfw.Window, x, y float64) {
		keys.Rest()
		scroll(w, x, y)
	})
}

func strokeOf(code glfw.Key, scancode int, held glfw.ModifierKey) keyboard.Stroke {
	stroke := keyboard.Stroke{Key: keyNames[code]}
	switch {
	case code >= glfw.Key0 && code <= glfw.Key9: // by place, since some layouts need Shift for a digit
		stroke.Key = fyne.KeyName(rune(code))
	case code >= glfw.KeyA && code <= glfw.KeyZ: // by the layout's letter
		stroke.Key = fyne.KeyName(strings.ToUpper(glfw.GetKeyName(code, scancode)))
	}
	for theirs, ours := range modifiers {
		if held&theirs != 0 {
			stroke.With |= ours
		}
	}
	return stroke
}
