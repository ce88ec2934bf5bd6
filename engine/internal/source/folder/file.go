package folder

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// File is one given file, read with the connection's settings whatever its name and age.
// It is never moved or written back.
func File(conn rule.Connection, path string) source.Source {
	return givenFile{folder: Over(conn, local(filepath.Dir(path))), path: path}
}

type givenFile struct {
	folder *Source
	path   string
}

func (g givenFile) list(ctx context.Context) ([]source.File, error) {
	name := filepath.Base(g.path)
	info, err := g.folder.fs.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, report.Say("source.file_missing").With("file", g.path)
	} else if err != nil {
		return nil, unreadable(g.path, err)
	}
	return []source.File{{Name: name, Size: info.Size(), ModTime: info.ModTime()}}, nil
}

func (g givenFile) Fetch(ctx context.Context, req source.Request) (source.Delivery, error) {
	// It is never moved, so it may stay open in Excel.
	files, changing, err := waitUntilSteady(ctx, req, g.folder.conn.SteadyTime(), g.list, func([]string) []string { return nil })
	if err != nil {
		return source.Delivery{}, err
	}
	growing := source.Delivery{StillChanging: []string{files[0].Name}}
	if len(changing) > 0 {
		return growing, nil
	}
	copied, err := g.folder.take(ctx, files[0], req)
	if errors.Is(err, errChanged) {
		return growing, nil
	} else if err != nil {
		return source.Delivery{}, err
	}
	return source.Delivery{Parts: []source.Part{copied}}, nil
}

func (g givenFile) Sample(ctx context.Context, rows int) (report.Sample, error) {
	files, err := g.list(ctx)
	if err != nil {
		return report.Sample{}, err
	}
	return g.folder.sample(ctx, files[0], rows)
}
