package inbound

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	// mostUntaken is how many new files are remembered by name.
	mostUntaken = 50
	// leftOpenAfter is how long a file may be open and unchanged before a person is asked to close it.
	leftOpenAfter = 10 * time.Minute
)

// LookInFolder lists an integration's folder between runs. For a folder on a server it goes by the last run.
func LookInFolder(ctx context.Context, j *work.Job) (report.Folder, error) {
	state := j.Scope.State
	conn, err := j.Connection()
	if err != nil || !conn.Has(rule.FolderPath) || conn.Path == "" {
		return report.Folder{Untaken: state.Untaken}, nil
	}
	place := folder.New(conn.Connection)
	files, err := place.Waiting(ctx)
	if err != nil {
		return report.Folder{}, err
	}
	waiting, err := Waiting(ctx, j)
	if err != nil {
		return report.Folder{}, err
	}
	names, err := untakenIn(ctx, j, conn.Connection, place)
	found := report.Folder{Untaken: newAmong(names, state)}
	for _, file := range files {
		old := slices.Contains(state.Superseded, store.DatedName{Name: file.Name, ModTime: file.ModTime.UnixNano()})
		if !old && !waiting.Counted && slices.Contains(waiting.Names, file.Name) {
			found.Arrived = append(found.Arrived, file.Name)
			if j.Now().Sub(file.ModTime) > max(leftOpenAfter, conn.SteadyTime()) {
				found.LeftOpen = append(found.LeftOpen, place.InUse([]string{file.Name})...)
			}
		}
	}
	return found, err
}

func untakenIn(ctx context.Context, j *work.Job, conn rule.Connection, from source.Source) ([]string, error) {
	place, ok := from.(source.Folder)
	if !ok || !conn.Has(rule.FilePattern) {
		return nil, nil
	}
	names, err := place.Untaken(ctx)
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(j.Setup.Integrations, func(other store.Integration) bool {
			theirs, err := j.Setup.Connection(other.Connection)
			return err == nil && !other.Draft && folder.Matches(theirs.Connection, name) && conn.SameFolder(theirs.Connection)
		})
	}), err
}

var digits = regexp.MustCompile(`\d+`)

// undated is the same for the files that another program writes every night, with the date in their name.
func undated(name string) string { return digits.ReplaceAllString(name, "0") }

func newAmong(names []string, state store.State) []string {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return state.UsualNames[undated(name)] })
	return names[:min(len(names), mostUntaken)]
}

// rememberUntaken comes after a run that has not failed. A file stops being new once it has been told of and
// a good night has followed. Those that the first good night finds belong to the folder.
func (r *run) rememberUntaken() {
	j, state := r.job, &r.job.Scope.State
	good := j.Fresh && j.Result.Status == report.OK
	if good || state.UsualNames != nil {
		told := map[string]bool{}
		for _, name := range state.Untaken {
			told[undated(name)] = true
		}
		usual := map[string]bool{}
		for _, name := range r.fetched.untaken {
			if name = undated(name); state.UsualNames == nil || state.UsualNames[name] || good && told[name] {
				usual[name] = true
			}
		}
		state.UsualNames = usual
	}
	state.Untaken = newAmong(r.fetched.untaken, *state)
}

// noteUntaken says where a run with no file has looked, and what it left there. Any other run tells only of what is new.
func (r *run) noteUntaken() {
	j, conn, names := r.job, r.fetched.conn, r.fetched.untaken
	switch {
	case !conn.Has(rule.FilePattern):
		if j.Idle {
			j.Note(report.Say("run.nothing_waiting"))
		}
	case j.Idle && r.noteLeft():
	case j.Idle && !slices.ContainsFunc(r.fetched.superseded, func(part source.Part) bool { return !r.wasRun(part) }):
		path := strings.TrimPrefix(conn.Address+" "+cmp.Or(conn.Path, "~"), " ")
		j.Note(report.Say("run.nothing_in_folder").With("path", path).With("pattern", folder.Pattern(conn.Connection)))
	case j.Scope.State.UsualNames == nil:
		return
	default:
		names = newAmong(names, j.Scope.State)
	}
	if len(names) > 0 {
		j.Note(report.NotTaken(names))
	}
}
