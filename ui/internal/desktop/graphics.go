package desktop

import (
	"runtime"

	"nesso/engine/report"
)

// CheckGraphics says what to do where no window can be drawn. It must be called from the main goroutine, before Fyne starts.
func CheckGraphics() error {
	err := tryOpenGL()
	switch {
	case err == nil:
		return nil
	case runtime.GOOS == "windows":
		return report.Say("ui.no_opengl.windows").Because(err)
	}
	return report.Say("ui.no_opengl.other").Because(err)
}
