//go:build !windows

package proxy

// readSettings finds none: here the environment's variables are the system's proxy.
func readSettings() settings { return settings{} }
