package database

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// entry is one item of a copy of a SELECT's result. Info comes before the first row, and again at the end.
type entry struct {
	Row  *source.Row
	Info *source.Info
}

// copier writes a private copy of the rows as they are read.
type copier struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
	digest  *xxh3.Hasher
	rows    int
	err     error
}

func newCopier(dir string) (*copier, error) {
	file, err := os.CreateTemp(dir, "rows-")
	if err != nil {
		return nil, err
	}
	c := &copier{file: file, digest: xxh3.New()}
	c.buffer = bufio.NewWriterSize(io.MultiWriter(file, c.digest), 1<<16)
	c.encoder = gob.NewEncoder(c.buffer)
	return c, nil
}

func (c *copier) write(e entry) {
	if c.err == nil {
		c.err = c.encoder.Encode(e)
	}
}

// copied gives the rows of the SELECT, and leaves them in a file for Keep.
func (p *part) copied(rows iter.Seq2[source.Row, error]) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		c, err := newCopier(p.request.Scratch)
		if err != nil {
			yield(source.Row{}, p.noCopy(err))
			return
		}
		defer c.file.Close()
		for row, err := range rows {
			if c.rows++; c.rows == 1 {
				c.write(entry{Info: &source.Info{Name: p.info.Name, Header: p.info.Header, Partial: p.info.Partial}})
			}
			if c.write(entry{Row: &row}); !yield(row, err) || err != nil {
				return
			}
		}
		// The digest leaves out the cursor, which may move with the clock alone.
		err = c.buffer.Flush()
		p.copy, p.info.Digest = c.file.Name(), fmt.Sprintf("%x", c.digest.Sum128().Bytes())
		c.write(entry{Info: &p.info})
		if err := errors.Join(err, c.err, c.buffer.Flush()); err != nil {
			yield(source.Row{}, p.noCopy(err))
		}
	}
}

func (p *part) noCopy(err error) error {
	return report.Say("source.no_copy").With("file", p.info.Name).Because(err)
}

// Keep implements source.Fleeting.
func (p *part) Keep(path string) error {
	if p.copy == path {
		return nil
	}
	if err := os.Rename(p.copy, path); err != nil {
		return p.noCopy(err)
	}
	return nil
}

// Kept implements source.Fleeting.
func (p *part) Kept(path, digest string) source.Part {
	return &part{from: p.from, request: p.request, copy: path, kept: true, info: source.Info{Name: p.info.Name, Digest: digest, Partial: p.info.Partial}}
}

func (p *part) keptRows(ctx context.Context, yield func(source.Row, error) bool) {
	file, err := os.Open(p.copy)
	if err != nil {
		yield(source.Row{}, p.noCopy(err))
		return
	}
	defer file.Close()
	for decoder := gob.NewDecoder(file); ; {
		var e entry
		switch err := errors.Join(ctx.Err(), decoder.Decode(&e)); {
		case err != nil:
			yield(source.Row{}, p.noCopy(err))
			return
		case e.Info == nil:
			if !yield(*e.Row, nil) {
				return
			}
		case e.Info.Digest == "":
			p.info.Header = e.Info.Header
		default:
			p.info = *e.Info
			return
		}
	}
}
