package folder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const copyBufferSize = 1 << 20 // large reads let SFTP keep many requests under way

var errChanged = errors.New("the file changed while it was read")

// privateCopy is a part that reads a file as it was when it was fetched.
type privateCopy struct {
	conn    rule.Connection
	columns []string
	file    source.File
	digest  string
	path    string
	keptAs  string
	fault   error // why there is no copy
	reader  *table.Reader
}

func (s *Source) take(ctx context.Context, file source.File, req source.Request) (*privateCopy, error) {
	c := &privateCopy{conn: s.conn, columns: req.Columns, file: file}
	if c.fault = table.CheckSize(file.Size); c.fault != nil {
		c.digest = fmt.Sprintf("%d-%d", file.Size, file.ModTime.UnixNano())
		return c, nil
	}
	target, err := os.CreateTemp(req.Scratch, "copy-")
	if err != nil {
		return nil, explain(err, noCopy(file.Name))
	}
	c.path = target.Name()
	c.digest, err = readWhole(ctx, s.fs, file, scratchWriter{target, file.Name})
	if closeErr := target.Close(); err == nil && closeErr != nil {
		return nil, explain(closeErr, noCopy(file.Name))
	}
	if errors.Is(err, fs.ErrPermission) {
		c.fault = source.Fault{Message: report.Explain(unreadable(file.Name, err))}
		return c, nil
	}
	if errors.Is(err, errChanged) {
		return nil, err
	}
	return c, unreadable(file.Name, err)
}

func noCopy(name string) report.Message { return report.Say("source.no_copy").With("file", name) }

// scratchWriter keeps a full disk from being blamed on the file that is copied.
type scratchWriter struct {
	io.Writer
	name string
}

func (w scratchWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, explain(err, noCopy(w.name))
}

// readWhole copies a file and gives its digest, or errChanged if it is no longer as listed, or is locked.
func readWhole(ctx context.Context, files FS, file source.File, to io.Writer) (string, error) {
	content, err := files.Open(ctx, file.Name)
	if errors.Is(err, fs.ErrNotExist) || isInUse(err) {
		return "", errChanged
	} else if err != nil {
		return "", err
	}
	defer content.Close()
	sum := sha256.New()
	limited := io.LimitReader(cancellable{ctx, content}, file.Size+1)
	size, err := io.CopyBuffer(io.MultiWriter(to, sum), limited, make([]byte, min(copyBufferSize, file.Size+1)))
	if isInUse(err) {
		return "", errChanged
	} else if err != nil {
		return "", err
	}
	after, err := files.Stat(ctx, file.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err != nil || size != file.Size || after.Size() != size || !after.ModTime().Equal(file.ModTime) {
		return "", errChanged
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

func (c *privateCopy) Info() source.Info {
	info := source.Info{Name: c.file.Name, ModTime: c.file.ModTime, Digest: c.digest, KeptAs: c.keptAs}
	if c.reader != nil {
		info.Header, info.Partial, info.OpenEnded = c.reader.Header(), c.reader.Partial(), c.reader.OpenEnded()
		info.Notes = c.reader.Notes()
	}
	return info
}

func (c *privateCopy) Rows(ctx context.Context) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		content, err := c.open()
		if err != nil {
			yield(source.Row{}, err)
			return
		}
		defer content.Close()
		c.reader = table.NewReader(content, c.file.Size, c.conn, c.columns)
		for row, err := range c.reader.Rows(ctx) {
			if !yield(row, unreadable(c.file.Name, err)) {
				return
			}
		}
	}
}

func (c *privateCopy) open() (*os.File, error) {
	if c.fault != nil {
		return nil, c.fault
	}
	content, err := os.Open(c.path)
	return content, explain(err, noCopy(c.file.Name))
}
