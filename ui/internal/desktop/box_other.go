//go:build !windows

package desktop

// ShowBox does nothing: these systems have no message box of their own, so standard error has to do.
func ShowBox(string) {}
