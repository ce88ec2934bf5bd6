package folder

import (
	"context"

	"nesso/engine/internal/source"
)

// lockingFS is a folder that can tell when another program has a file open.
type lockingFS interface {
	// InUse is true while that program may write to the file, or keeps it from being moved.
	InUse(name string) bool
}

func (l local) InUse(name string) bool { return isOpenElsewhere(l.path(name)) }

func inUse(files FS, name string) bool {
	locking, ok := files.(lockingFS)
	return ok && locking.InUse(name)
}

// InUse implements source.Folder.
func (s *Source) InUse(names []string) (open []string) {
	for _, name := range names {
		if inUse(s.fs, name) {
			open = append(open, name)
		}
	}
	return open
}

// free says whether the original is unchanged and can be moved or replaced. It may give source.ErrInUse.
func (w *waitingFile) free(ctx context.Context) (bool, error) {
	same, err := w.Unchanged(ctx)
	if inUse(w.fs, w.file.Name) {
		return false, source.ErrInUse.With("file", w.file.Name)
	}
	return same, err
}
