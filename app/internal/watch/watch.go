// Package watch turns the system's file events into hints. It promises nothing: network shares send no
// events and queues overflow, so its user must also look on a timer.
package watch

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// gather is how long a burst of events is collected into one hint.
const gather = 250 * time.Millisecond

// Folder is a folder to watch, and what to call when something in it changes.
type Folder struct {
	Path string
	Hint func()
}

// Watcher watches a changing set of folders.
type Watcher struct {
	log    *slog.Logger
	wanted chan []Folder
	// watched tells a folder from another that has taken its path, as a mounted share does.
	watched map[string]os.FileInfo
}

// New watches nothing until Run and Set.
func New(log *slog.Logger) *Watcher {
	return &Watcher{log: log, wanted: make(chan []Folder, 1), watched: map[string]os.FileInfo{}}
}

// Set replaces the folders, and tries again those that were missing. It does not wait for a dead share.
// It must not be called from two goroutines at once.
func (w *Watcher) Set(folders []Folder) {
	select {
	case <-w.wanted:
	default:
	}
	w.wanted <- folders
}

// Run gives hints until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		w.log.Warn("no file events: new files are found by the timed look", "error", err)
		return
	}
	defer system.Close()
	var folders []Folder
	var gathered <-chan time.Time
	changed := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case folders = <-w.wanted:
			folders = oneSpelling(folders)
			w.follow(system, folders)
		case err := <-system.Errors:
			w.log.Debug("file events were lost: the timed look makes up for them", "overflow", errors.Is(err, fsnotify.ErrEventOverflow))
		case event := <-system.Events:
			if event.Op == fsnotify.Chmod {
				continue
			}
			changed[filepath.Dir(event.Name)] = true
			if gathered == nil {
				gathered = time.After(gather)
			}
		case <-gathered:
			for _, folder := range folders {
				if changed[folder.Path] {
					folder.Hint()
				}
			}
			clear(changed)
			gathered = nil
		}
	}
}

// oneSpelling gives all the paths that lead to one folder the same text, since the system reports its events under only one.
func oneSpelling(folders []Folder) []Folder {
	folders = slices.Clone(folders)
	infos := make([]os.FileInfo, len(folders))
	for i := range folders {
		folders[i].Path = filepath.Clean(folders[i].Path)
		infos[i], _ = os.Stat(folders[i].Path) // a missing folder is the same as none
		if first := slices.IndexFunc(infos, func(info os.FileInfo) bool { return os.SameFile(info, infos[i]) }); first >= 0 {
			folders[i].Path = folders[first].Path
		}
	}
	return folders
}

func (w *Watcher) follow(system *fsnotify.Watcher, folders []Folder) {
	live := system.WatchList()
	for path, was := range w.watched {
		now, err := os.Stat(path)
		wanted := slices.ContainsFunc(folders, func(f Folder) bool { return f.Path == path })
		if !wanted || err != nil || !os.SameFile(was, now) || !slices.Contains(live, path) {
			_ = system.Remove(path) // the system may have ended the watch already
			delete(w.watched, path)
		}
	}
	added := map[string]bool{}
	for _, folder := range folders {
		path := folder.Path
		if w.watched[path] == nil {
			// Windows tells which folder this is only at the first comparison, when another may have taken its path.
			if info, err := os.Stat(path); err == nil && os.SameFile(info, info) && system.Add(path) == nil {
				w.watched[path], added[path] = info, true
			}
		}
		if added[path] {
			folder.Hint() // for what came before the watch
		}
	}
}
