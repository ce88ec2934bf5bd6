package desktop

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"

	"fyne.io/fyne/v2"
	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"

	"nesso/engine/report"
)

// The window's own files, in a folder of their own inside the data folder.
const (
	windowFolder = "window"
	lockFile     = "open.lock"
	knockFile    = "knock"
	crashFile    = "crash.log"
)

// Instance is the one window of a data folder.
type Instance struct {
	folder  string
	lock    *flock.Flock
	watcher *fsnotify.Watcher
}

// Claim makes this process a data folder's window. When another is already, it asks that one to come
// to the front, and gives nil.
func Claim(home string) (*Instance, error) {
	i := &Instance{folder: filepath.Join(home, windowFolder)}
	i.lock = flock.New(filepath.Join(i.folder, lockFile), flock.SetPermissions(0o600))
	first := false
	err := os.MkdirAll(i.folder, 0o700)
	if err == nil {
		first, err = i.lock.TryLock()
	}
	if err == nil && !first {
		err = os.WriteFile(filepath.Join(i.folder, knockFile), []byte{'\n'}, 0o600)
	}
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", i.folder).Because(err)
	}
	if !first {
		return nil, nil
	}
	return i, nil
}

// OnKnock calls raise, from another goroutine, whenever a second launch asks for the window.
func (i *Instance) OnKnock(raise func()) (err error) {
	if i.watcher, err = fsnotify.NewWatcher(); err != nil {
		return err
	}
	go func() {
		for {
			select {
			case event, open := <-i.watcher.Events:
				if !open {
					return
				}
				if filepath.Base(event.Name) == knockFile && event.Has(fsnotify.Write) {
					raise()
				}
			case err := <-i.watcher.Errors:
				if err != nil {
					fyne.LogError("listen for a second launch", err)
				}
			}
		}
	}()
	return i.watcher.Add(i.folder)
}

// KeepCrashes has a panic on any goroutine written to a file, since a packaged program has no console.
func (i *Instance) KeepCrashes() error {
	file, err := os.OpenFile(filepath.Join(i.folder, crashFile), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(debug.SetCrashOutput(file, debug.CrashOptions{}), file.Close())
}

// Close lets another process be the window.
func (i *Instance) Close() error {
	var err error
	if i.watcher != nil {
		err = i.watcher.Close()
	}
	return errors.Join(err, i.lock.Close())
}
