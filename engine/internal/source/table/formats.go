package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"nesso/engine/internal/source/table/workbook"
)

// fileFormat is one way of saving a table. Each is declared in the file that opens it.
type fileFormat struct {
	// extensions are in lower case, with the dot. They pick a folder's files, but never the reader.
	extensions []string
	hasSheets  bool
	// recognises is given the file's first startSize bytes, or all of a shorter file.
	recognises func(start []byte) bool
	// read finds the header, and says how to read the rows under it.
	read func(*Reader, context.Context) (layout, error)
}

// formats is the one list of what Nesso reads. The first to recognise a file reads it, and a file that
// none recognises is text.
var formats = []*fileFormat{&textFormat, &xlsFormat, &zippedFormat, &htmlFormat}

const startSize = 4096

func startsWith(marks ...string) func([]byte) bool {
	return func(start []byte) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) })
	}
}

func (r *Reader) fileFormat() (*fileFormat, error) {
	start, err := r.start()
	for _, other := range otherKinds {
		if other.recognises(start) {
			return nil, workbook.OtherKind(other.name)
		}
	}
	for _, f := range formats {
		if f.recognises != nil && f.recognises(start) {
			return f, err
		}
	}
	return &textFormat, err
}

// start is the file's first bytes.
func (r *Reader) start() ([]byte, error) {
	start := make([]byte, startSize)
	n, err := r.data.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return slices.Clip(start[:n]), nil
}

// Extensions lists the endings of the files that Nesso reads, such as ".csv".
func Extensions() (all []string) {
	for _, f := range formats {
		all = append(all, f.extensions...)
	}
	return all
}

// HasSheets says whether a file of that name is likely to be a workbook.
func HasSheets(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.ContainsFunc(formats, func(f *fileFormat) bool { return f.hasSheets && slices.Contains(f.extensions, extension) })
}
