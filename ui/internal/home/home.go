// Package home is the screen that says at a glance whether last night went well.
package home

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
)

// state is all that the screen shows.
type state struct {
	Switches report.Switches
	Lacks    []report.Message
	Cards    []card
	// SecretsToType were left out of a backup or an export.
	SecretsToType []report.Message
	// Today changes the words for times at midnight.
	Today string
}

type page struct {
	env      *screen.Env
	demo     bool
	body     *fyne.Container
	actions  *fyne.Container
	shown    *state
	requests screen.Latest
	// untaken has the new files that no connection takes, by integration, and listing is true while they are read.
	untaken map[string][]string
	listing bool
}

// Screen has a card for each integration or, with none yet, asks for a file. demo says whether the demo can be offered.
func Screen(env *screen.Env, demo bool) screen.Screen {
	s := &page{env: env, demo: demo, body: kit.Column()}
	s.actions = kit.Row(kit.Button(env.T("ui.home.new"), theme.ContentAddIcon(), func() { env.Go.NewIntegration("") }),
		kit.Primary(env.T("ui.home.preview_file"), theme.FolderOpenIcon(), func() { chooseFile(env) }))
	s.actions.Hide()
	s.refresh()
	s.watchFolders()
	return screen.Screen{Content: kit.ScrollPage(env.T("ui.nav.home"), "", s.body, s.actions), Refresh: s.refresh}
}

func (s *page) refresh() {
	screen.LoadLatest(s.env, &s.requests, s.read, func(now *state, err error) {
		switch {
		case err != nil:
			s.shown = nil
			kit.Set(s.body, s.env.ErrorNotice(err))
		case !reflect.DeepEqual(now, s.shown):
			s.shown = now
			s.show()
		}
		s.listUntaken()
	})
}

func (s *page) read(ctx context.Context) (*state, error) {
	a := s.env.App
	saved, err := a.State(ctx)
	if err != nil {
		return nil, err
	}
	now := &state{Switches: saved.Overview.Switches, Lacks: saved.Overview.Lacks, Today: a.Now().Format(time.DateOnly)}
	now.SecretsToType = saved.Overview.SecretsToType
	for _, standing := range saved.Overview.Integrations {
		in, err := app.FindIntegration(saved.Config, standing.ID)
		if err != nil {
			continue
		}
		c := card{State: standing, Rule: in, Kind: saved.Connection(in.Connection).Kind, TakesFiles: changes.TakesFiles(saved.Config, in)}
		c.Folder = saved.Connection(in.Connection).Path
		if c.Runs, err = a.Engine.Journal(ctx, engine.JournalFilter{Integration: standing.ID, SkipIdle: true, Limit: 3 * chartRuns}); err != nil {
			return nil, err
		}
		c.Runs = slices.DeleteFunc(c.Runs, func(r report.Run) bool { return r.Kind != report.SourceRun && r.Kind != report.CheckRun })
		wording := s.env.Wording(a.FieldLabel(ctx, in.ID, s.env.Lang))
		c.Trouble, c.Reasons = strings.Join(wording.Lines(c.lastWords()), "\n"), suspect.Reasons(wording, standing.Suspicions)
		now.Cards = append(now.Cards, c)
	}
	return now, nil
}

func (s *page) show() {
	kit.ShowIf(len(s.shown.Cards) > 0, s.actions)
	if len(s.shown.Cards) == 0 {
		kit.Set(s.body, s.begin(), s.switches())
		return
	}
	var parts []fyne.CanvasObject
	for _, lack := range s.shown.Lacks {
		parts = append(parts, kit.NewNotice(look.Warn, s.env.Say(lack), s.env.Remedies(lack)...))
	}
	for _, missing := range s.shown.SecretsToType {
		parts = append(parts, s.env.ErrorNotice(missing))
	}
	for _, c := range s.shown.Cards {
		c.State.Untaken = s.untaken[c.State.ID]
		parts = append(parts, c.draw(s.env))
	}
	kit.Set(s.body, append(parts, s.switches())...)
}

func (s *page) begin() fyne.CanvasObject {
	env := s.env
	actions := []fyne.CanvasObject{
		kit.Primary(env.T("ui.home.choose"), theme.FolderOpenIcon(), func() { chooseFile(env) }),
		kit.Button(env.T("ui.home.other_source"), theme.StorageIcon(), func() { env.Go.NewIntegration("") }),
	}
	begin := kit.Column(kit.EmptyCard(theme.UploadIcon(), env.T("ui.home.begin"), env.T("ui.home.begin_hint"), actions...))
	if s.demo {
		begin.Add(kit.NewNotice(look.Info, env.T("ui.home.demo_hint"), kit.Button(env.T("ui.home.demo"), theme.MediaPlayIcon(), env.Go.Demo)))
	}
	return begin
}

func (s *page) switches() fyne.CanvasObject {
	env := s.env
	var all []fyne.CanvasObject
	for _, sw := range app.SwitchesInWords(s.shown.Switches) {
		all = append(all, kit.Stack(2, kit.Row(kit.Strong(env.Say(sw.Name)).Unwrapped(), env.OnOff(sw.On)), kit.Caption(env.Say(sw.Meaning))))
	}
	return kit.Card(env.T("handover.switch.title"), kit.Even(all[:2]...), kit.Even(all[2:]...))
}
