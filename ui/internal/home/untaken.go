package home

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// lookEvery is how often the folders are listed, since a file that no run takes changes nothing else.
const lookEvery = 10 * time.Second

func (s *page) watchFolders() {
	s.env.After(lookEvery, func() {
		s.listUntaken()
		s.watchFolders()
	})
}

// listUntaken is a load of its own, so that a share which does not answer holds up nothing else.
func (s *page) listUntaken() {
	if s.listing || s.shown == nil {
		return
	}
	s.listing = true
	cards := s.shown.Cards
	screen.Load(s.env, func(ctx context.Context) (map[string][]string, error) {
		untaken := map[string][]string{}
		for _, c := range cards {
			// A folder that cannot be listed is the next run's error.
			if names, _ := s.env.App.Engine.Untaken(ctx, c.State.ID); len(names) > 0 {
				untaken[c.State.ID] = names
			}
		}
		return untaken, nil
	}, func(untaken map[string][]string, _ error) {
		if s.listing = false; s.shown != nil && !maps.EqualFunc(untaken, s.untaken, slices.Equal) {
			s.untaken = untaken
			s.show()
		}
	})
}

func (c card) untakenNotice(env *screen.Env) fyne.CanvasObject {
	var buttons []fyne.CanvasObject
	if len(c.State.Untaken) == 1 && c.TakesFiles {
		path := filepath.Join(c.Folder, c.State.Untaken[0])
		buttons = append(buttons, kit.Button(env.T("ui.remedy.preview_file"), nil, func() { env.Go.Preview(c.State.ID, path) }))
	}
	buttons = append(buttons, kit.Button(env.T("ui.home.edit_pattern"), nil, func() { env.Go.EditConnection(c.Rule.Connection) }))
	return kit.NewNotice(look.Warn, env.Say(report.NotTaken(c.State.Untaken)), buttons...)
}
