// Package demo plays four nights of Gruppo Meridia, an invented company, through the engine.
package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	whole "github.com/natefinch/atomic"

	"nesso/app/internal/person"
	"nesso/engine"
	"nesso/engine/report"
)

// folder is where, in a data folder, the demo keeps its files and its place.
const folder = "demo"

// Stage is what the demo plays on.
type Stage struct {
	Engine *engine.Engine
	// Person is the administrator, who also stands in for the salespeople.
	Person   *person.Client
	Language report.Language
	Now      func() time.Time
	// Again says how to start over on this Espo.
	Again report.Message
}

// Demo is the walk through the steps.
type Demo struct {
	Stage
	story *story
	// teamID is that of the first team, or "" before the set-up. Next may read it while a step plays.
	teamID atomic.Pointer[string]
}

// bookmark is how far the demo has come. The team's id tells the Espo it was played on from one reinstalled since.
type bookmark struct {
	Next   int    `json:"next"`
	TeamID string `json:"team_id"`
	// Told has what each step did, by its number.
	Told map[int]Told `json:"told,omitempty"`
}

// Told is what is kept of a step.
type Told struct {
	Sentences   []report.Message `json:"sentences,omitempty"`
	Comparisons []Comparison     `json:"comparisons,omitempty"`
	// Counts is nil when the step ran nothing, or its run was stopped.
	Counts *report.Counts `json:"counts,omitempty"`
}

// Outcome is what a step did.
type Outcome struct {
	Told
	// Result is the step's preview or run. It may be nil; otherwise the caller closes it.
	Result *engine.Result
}

// Open changes nothing.
func Open(ctx context.Context, stage Stage) (*Demo, error) {
	story, err := newStory()
	if err != nil {
		return nil, err
	}
	d := &Demo{Stage: stage, story: story}
	return d, d.recognise(ctx)
}

func (d *Demo) recognise(ctx context.Context) error {
	id, err := d.findTeam(ctx, d.story.teams[0])
	if err != nil {
		return report.Say("demo.cannot_log_in").Offer(report.StartTrial).Because(err)
	}
	d.teamID.Store(&id)
	return nil
}

func (d *Demo) path(names ...string) string {
	return filepath.Join(d.Engine.Dir(), folder, filepath.Join(names...))
}

// bookmark is empty on an Espo where the demo has not been played.
func (d *Demo) bookmark() (mark bookmark) {
	data, err := os.ReadFile(d.path("bookmark.json"))
	if err != nil || json.Unmarshal(data, &mark) != nil || mark.TeamID != *d.teamID.Load() {
		return bookmark{}
	}
	return mark
}

// Next is the first step that has not been done.
func (d *Demo) Next() int { return min(max(d.bookmark().Next, 0), len(d.Steps())) }

// Past gives what the steps before Next did, by their number.
func (d *Demo) Past() map[int]Told { return d.bookmark().Told }

// Do plays the next step. After an error the step is not done, and can be played again.
func (d *Demo) Do(ctx context.Context, number int, progress func(report.Progress)) (Outcome, error) {
	lock := flock.New(filepath.Join(d.Engine.Dir(), "demo.lock"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); err != nil {
		return Outcome{}, d.cannotWrite(err)
	} else if !locked {
		return Outcome{}, report.Say("demo.busy")
	}
	defer lock.Close()
	// Another program may have played the set-up since this one opened the demo.
	if err := d.recognise(ctx); err != nil {
		return Outcome{}, err
	}
	if err := d.checkTurn(number); err != nil {
		return Outcome{}, err
	}
	s := &scene{Demo: d, options: engine.RunOptions{Language: d.Language, Progress: progress}}
	err := d.Steps()[number].play(s, ctx)
	if err == nil {
		if s.Result != nil && s.Result.Status == report.OK {
			s.Counts = new(s.Result.Counts)
		}
		mark := bookmark{Next: number + 1, TeamID: *d.teamID.Load(), Told: map[int]Told{}}
		maps.Copy(mark.Told, d.Past())
		mark.Told[number] = s.Told
		data, _ := json.Marshal(mark)
		err = d.write(d.path("bookmark.json"), data)
	}
	if err != nil {
		s.keep(nil)
		return Outcome{}, err
	}
	return s.Outcome, nil
}

func (d *Demo) checkTurn(number int) error {
	steps, next := d.Steps(), d.Next()
	switch {
	case next == len(steps):
		return report.Say("demo.over").Because(d.Again)
	case number < next:
		return report.Say("demo.done_already").Num("next", next+1).Because(d.Again)
	case number > next:
		return report.Say("demo.out_of_turn").Num("next", next+1)
	}
	return nil
}

func (d *Demo) write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return d.cannotWrite(err)
	}
	return d.cannotWrite(whole.WriteFile(path, bytes.NewReader(data)))
}

func (d *Demo) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return report.Say("demo.cannot_write").With("path", d.path()).Because(err)
}

// deliver leaves a file where the ERP would. Its time is the engine's own, so that it is the latest.
func (d *Demo) deliver(file erpFile, data []byte) error {
	path := d.path(file.folder, file.name)
	if err := d.write(path, data); err != nil {
		return err
	}
	return d.cannotWrite(os.Chtimes(path, d.Now(), d.Now()))
}

// clearAway removes the files that an earlier showing left waiting, and no others.
func (d *Demo) clearAway() error {
	for _, file := range erpFiles {
		if err := os.Remove(d.path(file.folder, file.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return d.cannotWrite(err)
		}
	}
	return nil
}
