//go:build cgo && !ci && !darwin

package desktop

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// tryOpenGL opens a hidden window of the kind that Fyne will ask for. Fyne itself would only log a failure and quit.
func tryOpenGL() (err error) {
	// GLFW's binding panics at the failures that it does not expect, a missing display among them.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	if strings.HasPrefix(runtime.GOARCH, "arm") {
		glfw.WindowHint(glfw.ClientAPI, glfw.OpenGLESAPI)
	} else {
		glfw.WindowHint(glfw.ContextVersionMinor, 1)
	}
	window, err := glfw.CreateWindow(1, 1, "Nesso", nil, nil)
	if err != nil {
		return err
	}
	if window == nil {
		return fmt.Errorf("GLFW %s opened no window", glfw.GetVersionString())
	}
	window.Destroy()
	glfw.DefaultWindowHints()
	return nil
}
