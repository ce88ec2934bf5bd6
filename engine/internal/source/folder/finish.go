package folder

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/report"
)

const stampLayout = "2006-01-02_150405"

var finishStamp = regexp.MustCompile(`_\d{4}-\d\d-\d\d_\d{6}(_\d+)?(\.[^.]*)?$`)

// waitingFile is a part whose original is Nesso's to move and to write back to.
type waitingFile struct {
	*privateCopy
	fs FS
}

// Unchanged reads the file again, because programs do overwrite a file and keep its size and time.
func (w *waitingFile) Unchanged(ctx context.Context) (bool, error) {
	info, err := w.fs.Stat(ctx, w.file.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, unreadable(w.file.Name, err)
	}
	if info.Size() != w.file.Size {
		return false, nil
	}
	if w.fault != nil {
		return info.ModTime().Equal(w.file.ModTime), nil
	}
	digest, err := readWhole(ctx, w.fs, source.File{Name: w.file.Name, Size: info.Size(), ModTime: info.ModTime()}, io.Discard)
	if errors.Is(err, errChanged) {
		return false, nil
	}
	return err == nil && digest == w.digest, unreadable(w.file.Name, err)
}

func (w *waitingFile) Finish(ctx context.Context) (bool, error) {
	if same, err := w.free(ctx); !same {
		return false, err
	}
	err := w.move(ctx, w.file.Name, Done)
	return err == nil, explain(err, report.Say("source.not_moved").With("file", w.file.Name))
}

// SetAside implements source.Removable.
func (w *waitingFile) SetAside(ctx context.Context) (report.Message, error) {
	if same, err := w.free(ctx); !same {
		return report.Say("run.file_changed").With("file", w.file.Name), err
	}
	err := w.move(ctx, w.file.Name, SetAside)
	return report.Say("suspect.file_moved").With("file", w.file.Name), explain(err, report.Say("suspect.not_moved").With("file", w.file.Name))
}

func (w *waitingFile) move(ctx context.Context, name, dir string) error {
	if err := w.fs.MkdirAll(ctx, dir); err != nil {
		return err
	}
	for attempt := 0; ; attempt++ {
		target := path.Join(dir, w.finishedName(attempt))
		if _, err := w.fs.Stat(ctx, target); errors.Is(err, fs.ErrNotExist) {
			w.keptAs = path.Base(target)
			return w.fs.Rename(ctx, name, target)
		} else if err != nil {
			return err
		}
	}
}

// finishedName is the file's own name, then that with its date, then that with a count too.
func (w *waitingFile) finishedName(attempt int) string {
	extension := path.Ext(w.file.Name)
	stamped := strings.TrimSuffix(w.file.Name, extension) + "_" + w.file.ModTime.Format(stampLayout)
	switch attempt {
	case 0:
		return w.file.Name
	case 1:
		return stamped + extension
	}
	return fmt.Sprintf("%s_%d%s", stamped, attempt, extension)
}

func nameBeforeFinish(name string) string { return finishStamp.ReplaceAllString(name, "$2") }

func (w *waitingFile) WriteBack(ctx context.Context, identity []string, edits []source.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	edited, err := w.edited(ctx, identity, edits)
	if err == nil && edited.digest != w.digest {
		if err = w.replace(ctx, edited.path); err == nil {
			w.privateCopy = edited
		}
	}
	return explain(err, report.Say("source.write_back_failed").With("file", w.file.Name))
}

// edited makes a second private copy that has the edits.
func (w *waitingFile) edited(ctx context.Context, identity []string, edits []source.Edit) (*privateCopy, error) {
	content, err := w.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	target, err := os.CreateTemp(filepath.Dir(w.path), "edited-")
	if err != nil {
		return nil, err
	}
	defer target.Close()
	sum := sha256.New()
	out := bufio.NewWriter(io.MultiWriter(target, sum))
	if err := table.NewReader(content, w.file.Size, w.conn, w.columns).Rewrite(ctx, out, identity, edits); err != nil {
		return nil, err
	}
	if err := out.Flush(); err != nil {
		return nil, err
	}
	edited := *w.privateCopy
	edited.path, edited.digest = target.Name(), hex.EncodeToString(sum.Sum(nil))
	edited.file.Size, err = target.Seek(0, io.SeekCurrent)
	return &edited, err
}

// replace writes beside the original under a name that no scan takes, then renames, so it is never half written.
func (w *waitingFile) replace(ctx context.Context, editedPath string) (err error) {
	changed := report.Say("source.write_back_changed").With("file", w.file.Name)
	original, err := w.fs.Stat(ctx, w.file.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return changed
	} else if err != nil {
		return err
	}
	content, err := os.Open(editedPath)
	if err != nil {
		return err
	}
	defer content.Close()
	beside := ".nesso-" + rand.Text() + ".tmp"
	defer func() {
		if err != nil {
			_ = w.fs.Remove(context.WithoutCancel(ctx), beside)
		}
	}()
	if err := w.fs.WriteFile(ctx, beside, content, original.Mode().Perm(), original.ModTime()); err != nil {
		return err
	}
	if same, err := w.free(ctx); err != nil {
		return err
	} else if !same {
		return changed
	}
	return w.fs.Replace(ctx, beside, w.file.Name)
}
