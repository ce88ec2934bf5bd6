package folder

import (
	"context"
	"time"

	"nesso/engine/internal/source"
)

const (
	// longestWait is how long a run waits for growing files before it leaves them for the next.
	longestWait = time.Minute
	// askAgain is the pause for a file that another program has open.
	askAgain = 2 * time.Second
)

// sighting is a file as it was last seen, and how much longer it must stay so.
type sighting struct {
	file source.File
	left time.Duration
}

// waitUntilSteady lists the files until all have stayed the same for quiet and none is in use, and names the rest.
// It counts its own sleeps rather than the clock, so that a file dated in the future becomes steady too.
func waitUntilSteady(ctx context.Context, req source.Request, quiet time.Duration,
	list func(context.Context) ([]source.File, error), inUse func(names []string) []string,
) (files []source.File, changing map[string]bool, err error) {
	if files, err = list(ctx); err != nil || req.Sleep == nil {
		return files, nil, err
	}
	now := time.Now
	if req.Now != nil {
		now = req.Now
	}
	seen := map[string]sighting{}
	for _, file := range files {
		seen[file.Name] = sighting{file, quiet - max(now().Sub(file.ModTime), 0)}
	}
	for waited := time.Duration(0); ; {
		var pause time.Duration
		var still []string
		changing = map[string]bool{}
		for name, s := range seen {
			if s.left > 0 {
				changing[name], pause = true, max(pause, s.left)
			} else {
				still = append(still, name)
			}
		}
		for _, name := range inUse(still) {
			changing[name], pause = true, max(pause, askAgain)
		}
		if pause == 0 || waited >= max(longestWait, 2*quiet) {
			return files, changing, nil
		}
		if err := req.Sleep(ctx, pause); err != nil {
			return nil, nil, err
		}
		waited += pause
		if files, err = list(ctx); err != nil {
			return nil, nil, err
		}
		seen = sightAgain(seen, files, quiet)
	}
}

// sightAgain is called after a pause long enough for every file, so one that has not changed is steady.
func sightAgain(before map[string]sighting, files []source.File, quiet time.Duration) map[string]sighting {
	seen := make(map[string]sighting, len(files))
	for _, file := range files {
		seen[file.Name] = sighting{file, quiet}
		if last, ok := before[file.Name]; ok && last.file.Size == file.Size && last.file.ModTime.Equal(file.ModTime) {
			seen[file.Name] = sighting{file, 0}
		}
	}
	return seen
}
