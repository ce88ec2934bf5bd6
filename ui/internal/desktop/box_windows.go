package desktop

import "golang.org/x/sys/windows"

// ShowBox shows a text in the system's own message box, which needs no OpenGL. A double click has no console.
func ShowBox(text string) {
	const style = windows.MB_ICONERROR | windows.MB_SETFOREGROUND
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr("Nesso"), style)
}
