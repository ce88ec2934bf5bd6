//go:build !cgo || ci || darwin

package desktop

// tryOpenGL has nothing to try: macOS always has it, and the software driver needs none.
func tryOpenGL() error { return nil }
