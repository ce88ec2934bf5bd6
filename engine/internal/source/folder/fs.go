package folder

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// FS is a folder, here or on a server. Names are relative to it, with forward slashes.
// Errors match fs.ErrNotExist and fs.ErrPermission where those are the cause.
type FS interface {
	// ReadDir describes links, not what they point to.
	ReadDir(ctx context.Context, dir string) ([]fs.FileInfo, error)
	// Stat follows links.
	Stat(ctx context.Context, name string) (fs.FileInfo, error)
	Open(ctx context.Context, name string) (Content, error)
	// WriteFile makes a new file, safe on disk when it returns, with the given mode and, unless it is zero, time.
	WriteFile(ctx context.Context, name string, content io.Reader, mode fs.FileMode, modTime time.Time) error
	// MkdirAll does nothing if the folder is there.
	MkdirAll(ctx context.Context, dir string) error
	// Rename may or may not refuse a target that exists.
	Rename(ctx context.Context, from, to string) error
	// Replace renames over an existing file in one step.
	Replace(ctx context.Context, from, to string) error
	Remove(ctx context.Context, name string) error
}

// Content is an open file.
type Content interface {
	io.ReadCloser
	io.ReaderAt
}

// local is a folder of this machine, or a share mounted on it.
type local string

func (l local) path(name string) string { return filepath.Join(string(l), filepath.FromSlash(name)) }

func (l local) ReadDir(_ context.Context, dir string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(l.path(dir))
	if err != nil {
		return nil, err
	}
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return infos, nil
}

func (l local) Stat(_ context.Context, name string) (fs.FileInfo, error) {
	return os.Stat(l.path(name))
}

func (l local) Open(_ context.Context, name string) (Content, error) {
	return openShared(l.path(name))
}

func (l local) WriteFile(_ context.Context, name string, content io.Reader, mode fs.FileMode, modTime time.Time) error {
	file, err := os.OpenFile(l.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	_ = file.Chmod(mode) // only to undo the umask; many shares have no modes to set
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Chtimes(l.path(name), time.Time{}, modTime)
}

func (l local) MkdirAll(_ context.Context, dir string) error {
	return os.MkdirAll(l.path(dir), 0o777)
}

func (l local) Rename(_ context.Context, from, to string) error {
	return os.Rename(l.path(from), l.path(to))
}

func (l local) Replace(ctx context.Context, from, to string) error { return l.Rename(ctx, from, to) }

func (l local) Remove(_ context.Context, name string) error { return os.Remove(l.path(name)) }
