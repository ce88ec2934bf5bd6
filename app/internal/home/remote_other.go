//go:build !linux && !darwin && !windows

package home

// isRemote cannot tell on this system.
func isRemote(string) bool { return false }
