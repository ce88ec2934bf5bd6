// Package sftp is the source whose input waits in a folder of an SFTP server.
package sftp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/pkg/sftp"

	"nesso/engine/internal/source/folder"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	writeSize       = 1 << 20
	replaceInOneGo  = "posix-rename@openssh.com"
	homeFolderAlias = "~/"
)

// Source is a folder source on a server. It connects on first use, and again if the connection has dropped.
type Source struct {
	*folder.Source
	link *link
}

// New logs in with secret: a password, or a PEM private key followed by its passphrase if it has one.
func New(conn rule.Connection, secret string) *Source {
	l := &link{conn: conn, secret: secret}
	return &Source{Source: folder.Over(conn, remote{l}), link: l}
}

// Close hangs up. Call it once done with the parts too.
func (s *Source) Close() error {
	s.link.hangUp()
	return nil
}

// SameFolder asks the server whether another connection's path leads to this one's folder.
func (s *Source) SameFolder(ctx context.Context, other rule.Connection) (same bool, err error) {
	conn := s.link.conn
	if !conn.SameServer(other) || other.User != conn.User && !path.IsAbs(other.Path) {
		return false, nil
	}
	err = s.link.repeatable(ctx, func(s *session) error {
		ours, err := s.RealPath(path.Clean(strings.TrimPrefix(conn.Path, homeFolderAlias)))
		if err != nil {
			return err
		}
		theirs, err := s.RealPath(path.Clean(strings.TrimPrefix(other.Path, homeFolderAlias)))
		same = err == nil && ours == theirs
		return err
	})
	if _, refused := errors.AsType[*fs.PathError](err); refused || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return false, nil
	}
	return same, err
}

// remote is the server's folder as a folder.FS.
type remote struct{ *link }

func (r remote) path(name string) string {
	return path.Join(strings.TrimPrefix(r.conn.Path, homeFolderAlias), name)
}

func (r remote) ReadDir(ctx context.Context, dir string) (entries []fs.FileInfo, err error) {
	err = r.repeatable(ctx, func(s *session) (err error) {
		entries, err = s.ReadDir(r.path(dir))
		return err
	})
	return entries, err
}

func (r remote) Stat(ctx context.Context, name string) (info fs.FileInfo, err error) {
	err = r.repeatable(ctx, func(s *session) (err error) {
		info, err = s.Stat(r.path(name))
		return err
	})
	return info, err
}

func (r remote) Open(ctx context.Context, name string) (folder.Content, error) {
	var file *remoteFile
	err := r.repeatable(ctx, func(s *session) (err error) {
		file, err = s.open(ctx, r.path(name), os.O_RDONLY)
		return err
	})
	return file, err
}

func (r remote) WriteFile(ctx context.Context, name string, content io.Reader, mode fs.FileMode, modTime time.Time) error {
	var file *remoteFile
	err := r.once(ctx, func(s *session) (err error) {
		if file, err = s.open(ctx, r.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL); err == nil {
			_ = file.file.Chmod(mode) // many servers have no modes to set
		}
		return err
	})
	if err != nil {
		return err
	}
	// The bare Reader keeps a file's own WriteTo from choosing a smaller buffer.
	_, err = io.CopyBuffer(file, struct{ io.Reader }{content}, make([]byte, writeSize))
	_ = file.watch(file.file.Sync) // an extension that not every server has
	if err := errors.Join(err, file.Close()); err != nil || modTime.IsZero() {
		return err
	}
	return r.once(ctx, func(s *session) error { return s.Chtimes(r.path(name), modTime, modTime) })
}

func (r remote) MkdirAll(ctx context.Context, dir string) error {
	return r.repeatable(ctx, func(s *session) error { return s.MkdirAll(r.path(dir)) })
}

func (r remote) Rename(ctx context.Context, from, to string) error {
	return r.once(ctx, func(s *session) error { return s.Rename(r.path(from), r.path(to)) })
}

func (r remote) Replace(ctx context.Context, from, to string) error {
	return r.once(ctx, func(s *session) error {
		if _, ok := s.HasExtension(replaceInOneGo); !ok {
			return report.Say("source.sftp_no_replace").With("address", r.conn.Address)
		}
		return s.PosixRename(r.path(from), r.path(to))
	})
}

func (r remote) Remove(ctx context.Context, name string) error {
	return r.once(ctx, func(s *session) error { return s.Remove(r.path(name)) })
}

// remoteFile gives each read and write a time-out of its own, so a large file may take as long as it needs.
type remoteFile struct {
	file  *sftp.File
	watch func(func() error) error
}

func (s *session) open(ctx context.Context, name string, flags int) (*remoteFile, error) {
	file, err := s.OpenFile(name, flags)
	return &remoteFile{file, func(step func() error) error { return s.watch(ctx, step) }}, err
}

func (f *remoteFile) transfer(step func() (int, error)) (n int, err error) {
	err = f.watch(func() (err error) {
		n, err = step()
		return err
	})
	return n, err
}

func (f *remoteFile) Read(p []byte) (int, error) {
	return f.transfer(func() (int, error) { return f.file.Read(p) })
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (int, error) {
	return f.transfer(func() (int, error) { return f.file.ReadAt(p, offset) })
}

func (f *remoteFile) Write(p []byte) (int, error) {
	return f.transfer(func() (int, error) { return f.file.Write(p) })
}

func (f *remoteFile) Close() error { return f.watch(f.file.Close) }
