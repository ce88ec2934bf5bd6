// Package webhook is the source whose input is the JSON that another program posted.
package webhook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Source reads the bodies that the listener stored in a folder, one to a .json file.
type Source struct {
	id, dir string
}

// New reads the bodies in dir for the connection id. Files must appear there whole, by a rename.
func New(id, dir string) *Source { return &Source{id: id, dir: dir} }

// Waiting implements source.Watchable. Names give the order of arrival.
func (s *Source) Waiting(ctx context.Context) ([]source.File, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, storeError(s.dir, err)
	}
	var files []source.File
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".json" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, source.File{Name: entry.Name(), Size: info.Size(), ModTime: info.ModTime()})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, storeError(s.dir, err)
		}
	}
	return files, ctx.Err()
}

// Fetch implements source.Source. Its parts are source.Finishers, and each is in memory only while it is read.
func (s *Source) Fetch(ctx context.Context, req source.Request) (source.Delivery, error) {
	files, err := s.Waiting(ctx)
	if err != nil {
		return source.Delivery{}, err
	}
	var delivery source.Delivery
	for _, file := range files {
		part := s.stored(file, req.Columns)
		content, err := part.load()
		if err != nil {
			return source.Delivery{}, err
		}
		part.info.Digest = digest(content)
		delivery.Parts = append(delivery.Parts, part)
	}
	return delivery, nil
}

// Sample implements source.Source with the last body that waits.
func (s *Source) Sample(ctx context.Context, rows int) (report.Sample, error) {
	files, err := s.Waiting(ctx)
	if err != nil {
		return report.Sample{}, err
	}
	if len(files) == 0 {
		return report.Sample{}, report.Say("source.webhook_nothing")
	}
	return s.stored(files[len(files)-1], nil).sample(ctx, rows)
}

type storedBody struct {
	*body
	path string
}

func (s *Source) stored(file source.File, columns []string) storedBody {
	path := filepath.Join(s.dir, file.Name)
	load := func() ([]byte, error) {
		content, err := os.ReadFile(path)
		return content, storeError(s.dir, err)
	}
	info := source.Info{Name: s.id, ModTime: file.ModTime, Partial: true}
	return storedBody{&body{info: info, columns: columns, load: load}, path}
}

func (b storedBody) Unchanged(context.Context) (bool, error) {
	content, err := os.ReadFile(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && digest(content) == b.info.Digest, storeError(filepath.Dir(b.path), err)
}

// Finish deletes the body: a call that was run is not kept.
func (b storedBody) Finish(ctx context.Context) (bool, error) {
	if same, err := b.Unchanged(ctx); !same {
		return false, err
	}
	err := os.Remove(b.path)
	return err == nil, storeError(filepath.Dir(b.path), err)
}

// SetAside implements source.Removable.
func (b storedBody) SetAside(ctx context.Context) (report.Message, error) {
	_, err := b.Finish(ctx)
	return report.Say("suspect.call_dropped"), err
}

// Example is a source that has one given body, for a dry run or to check a call before it is stored.
func Example(name string, content []byte) source.Source { return example{name, content} }

type example struct {
	name    string
	content []byte
}

func (e example) body(columns []string) *body {
	info := source.Info{Name: e.name, Digest: digest(e.content), Partial: true}
	return &body{info: info, columns: columns, load: func() ([]byte, error) { return e.content, nil }}
}

func (e example) Fetch(_ context.Context, req source.Request) (source.Delivery, error) {
	return source.Delivery{Parts: []source.Part{e.body(req.Columns)}}, nil
}

func (e example) Sample(ctx context.Context, rows int) (report.Sample, error) {
	return e.body(nil).sample(ctx, rows)
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func storeError(dir string, err error) error {
	if err == nil {
		return nil
	}
	return report.Say("source.webhook_store").With("path", dir).Because(err)
}
