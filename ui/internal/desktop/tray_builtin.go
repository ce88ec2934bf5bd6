//go:build windows || darwin

package desktop

func hasTray() bool { return true }
