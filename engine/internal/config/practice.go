package config

import (
	"path/filepath"

	"nesso/engine/rule"
)

// MayChange says whether files may be moved, values written back or records sent through a connection.
// Practice data may do so only inside its own folder.
func (s *Setup) MayChange(c rule.Connection) bool {
	if !s.data.Practice || c.Kind.Can(rule.ReceivesCalls) {
		return true
	}
	return c.Has(rule.FolderPath) && isInside(c.Path, s.data.Path)
}

func isInside(path, dir string) bool {
	path, absErr := filepath.Abs(path)
	path, pathErr := filepath.EvalSymlinks(path)
	dir, dirErr := filepath.EvalSymlinks(dir)
	below, err := filepath.Rel(dir, path)
	return absErr == nil && pathErr == nil && dirErr == nil && err == nil && filepath.IsLocal(below)
}
