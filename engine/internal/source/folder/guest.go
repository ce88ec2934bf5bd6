package folder

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Guest is like File, but counts as a file that has just arrived in the connection's folder: when it is
// finished, a copy of it goes to elaborati. The original stays where it is.
func Guest(conn rule.Connection, path string) source.Source {
	return outsideSource{File(conn, path), local(conn.Path)}
}

type outsideSource struct {
	source.Source
	folder FS
}

func (g outsideSource) Fetch(ctx context.Context, req source.Request) (source.Delivery, error) {
	delivery, err := g.Source.Fetch(ctx, req)
	for i, part := range delivery.Parts {
		if copied, ok := part.(*privateCopy); ok {
			delivery.Parts[i] = outsideFile{copied, g.folder, req.Now()}
		}
	}
	return delivery, err
}

type outsideFile struct {
	*privateCopy
	folder  FS
	arrived time.Time
}

func (g outsideFile) Info() source.Info {
	info := g.privateCopy.Info()
	info.ModTime = g.arrived
	return info
}

// Unchanged is always true, since the file that goes to elaborati is the private copy that was read.
func (outsideFile) Unchanged(context.Context) (bool, error) { return true, nil }

func (g outsideFile) Finish(ctx context.Context) (bool, error) {
	err := g.copyInto(ctx, g.folder, func(beside string) error { return (&waitingFile{g.privateCopy, g.folder}).move(ctx, beside, Done) })
	return err == nil, explain(err, report.Say("source.not_moved").With("file", g.file.Name))
}

func (g outsideFile) KeepAt(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = g.copyInto(ctx, local(dir), func(beside string) error { return os.Rename(filepath.Join(dir, beside), path) })
	}
	return explain(err, noCopy(g.file.Name))
}

// copyInto writes under a name that no run takes, and then has it renamed.
func (g outsideFile) copyInto(ctx context.Context, to FS, rename func(beside string) error) error {
	content, err := os.Open(g.path)
	if err != nil {
		return err
	}
	defer content.Close()
	beside := ".nesso-" + rand.Text() + ".tmp"
	if err = to.WriteFile(ctx, beside, content, 0o644, g.arrived); err == nil {
		err = rename(beside)
	}
	if err != nil {
		_ = to.Remove(context.WithoutCancel(ctx), beside)
	}
	return err
}
