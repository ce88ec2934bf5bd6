package app

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"nesso/app/sandbox"
	"nesso/engine/report"
)

// ErrOwnFile means that a file would have replaced one of Nesso's own.
var ErrOwnFile = report.Say("app.own_file")

// CheckReplace refuses a path that names an existing file of the data folder, of its practice data or of its trial.
func (a *App) CheckReplace(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil // nothing is there to replace
	}
	folder, _ := os.Stat(filepath.Dir(target))
	for _, name := range []string{".", sandbox.PracticeFolder, sandbox.TrialFolder} {
		if own, _ := os.Stat(filepath.Join(a.home, name)); os.SameFile(folder, own) {
			return ErrOwnFile.With("path", path)
		}
	}
	return nil
}

// WriteFile writes a temporary file and renames it to path, so that a failure leaves the old file whole.
// A new file can be read by its owner only. An error of write's own is given back as it is.
func (a *App) WriteFile(path string, write func(io.Writer) error) error {
	if err := a.CheckReplace(path); err != nil {
		return err
	}
	cannot := func(err error) error {
		// The system's text would name the temporary file.
		return report.Say("handover.cannot_write").With("path", path).Because(cmp.Or(errors.Unwrap(err), err))
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	if err == nil && !existing.Mode().IsRegular() {
		return report.Say("handover.not_a_file").With("path", path)
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".nesso-*")
	if err != nil {
		return cannot(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if existing != nil {
		_ = file.Chmod(existing.Mode()) // some shares have no permissions to set
	}
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == file.Name() {
			return cannot(failed)
		}
		return err
	}
	if err := cmp.Or(buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return cannot(err)
	}
	if err := atomic.ReplaceFile(file.Name(), target); err != nil {
		return cannot(err)
	}
	return nil
}
