package home

import (
	"context"
	"path/filepath"
	"reflect"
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
		s.lookInFolders()
		s.watchFolders()
	})
}

// lookInFolders is a load for each folder, so that a share which does not answer holds up nothing else.
func (s *page) lookInFolders() {
	if s.shown == nil {
		return
	}
	for _, c := range s.shown.Cards {
		id := c.State.ID
		screen.Load(s.env, func(ctx context.Context) (*report.Folder, error) {
			return s.env.App.Engine.LookInFolder(ctx, id)
		}, func(found *report.Folder, err error) { // the error of a data folder that cannot be read is told by refresh
			if err == nil && s.shown != nil && !reflect.DeepEqual(*found, s.folders[id]) {
				s.folders[id] = *found
				s.show()
			}
		})
	}
}

func (c card) untakenNotice(env *screen.Env) fyne.CanvasObject {
	var buttons []fyne.CanvasObject
	untaken := c.State.Folder.Untaken
	if len(untaken) == 1 && c.TakesFiles {
		path := filepath.Join(c.Folder, untaken[0])
		buttons = append(buttons, kit.Button(env.T("ui.remedy.preview_file"), nil, func() { env.Go.Preview(c.State.ID, path) }))
	}
	buttons = append(buttons, kit.Button(env.T("ui.home.edit_pattern"), nil, func() { env.Go.EditConnection(c.Rule.Connection) }))
	return kit.NewNotice(look.Warn, env.Say(report.NotTaken(untaken)), buttons...)
}
