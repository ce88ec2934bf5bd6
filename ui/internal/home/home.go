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
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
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
	// Hour has the words for times follow the clock, as when "today at 02:10" becomes "last night".
	Hour time.Time
}

type page struct {
	env      *screen.Env
	demo     bool
	body     *fyne.Container
	actions  *fyne.Container
	shown    *state
	requests screen.Latest
	// folders has what was last found in each integration's folder.
	folders map[string]report.Folder
}

// Screen has a card for each integration or, with none yet, asks for a file. demo says whether the demo can be offered.
func Screen(env *screen.Env, demo bool) screen.Screen {
	s := &page{env: env, demo: demo, body: kit.Column(), folders: map[string]report.Folder{}}
	s.actions = kit.Row(kit.Button(env.T("ui.home.new"), theme.ContentAddIcon(), func() { env.Go.NewIntegration("") }),
		kit.Button(env.T("ui.home.preview_file"), theme.FolderOpenIcon(), func() { chooseFile(env) }))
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
		s.lookInFolders()
	})
}

func (s *page) read(ctx context.Context) (*state, error) {
	a := s.env.App
	saved, err := a.State(ctx)
	if err != nil {
		return nil, err
	}
	now := &state{Switches: saved.Overview.Switches, Lacks: saved.Overview.Lacks, Hour: a.Now().Truncate(time.Hour)}
	now.SecretsToType = saved.Overview.SecretsToType
	for _, standing := range saved.Overview.Integrations {
		in, err := app.FindIntegration(saved.Config, standing.ID)
		if err != nil {
			continue
		}
		c := card{State: standing, Rule: in, Kind: saved.Connection(in.Connection).Kind, TakesFiles: changes.TakesFiles(saved.Config, in)}
		if conn := saved.Connection(in.Connection); conn.Has(rule.FolderPath) {
			c.Folder = conn.Path
		}
		if c.Runs, err = a.Engine.Journal(ctx, engine.JournalFilter{Integration: standing.ID, SkipIdle: true, Limit: 3 * chartRuns}); err != nil {
			return nil, err
		}
		c.Runs = slices.DeleteFunc(c.Runs, func(r report.Run) bool { return r.Kind != report.SourceRun && r.Kind != report.CheckRun })
		label := a.FieldLabel(ctx, in.ID, s.env.Lang)
		c.Reasons, c.Labels = suspect.Reasons(s.env.Wording(label), standing.Suspicions), map[string]string{}
		noting := s.env.Wording(func(field string) string {
			c.Labels[field] = label(field)
			return field
		})
		for _, cause := range standing.Standing().Why {
			noting.Say(cause)
		}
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
	var bright []*widget.Button
	var urgent *widget.Button
	var worst report.Grade
	for _, c := range s.shown.Cards {
		c.State.Folder = new(s.folders[c.State.ID])
		drawn, grade := c.draw(s.env), c.State.Standing().Grade()
		for _, button := range kit.All[*widget.Button](drawn) {
			if button.Importance == widget.HighImportance {
				if bright = append(bright, button); urgent == nil || grade.WorseThan(worst) {
					urgent, worst = button, grade
				}
			}
		}
		parts = append(parts, drawn)
	}
	// Enter presses the bright button, so only the card to deal with first keeps its own.
	for _, button := range bright {
		if button != urgent {
			button.Importance = widget.MediumImportance
		}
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
		begin.Add(kit.NewNotice(look.Info, env.T("ui.home.demo_hint"), kit.Button(env.T("ui.home.demo"), theme.MediaPlayIcon(), func() { env.Go.PlayDemo(false) })))
	}
	return begin
}

// switches is one line, since they are set elsewhere and seldom change.
func (s *page) switches() fyne.CanvasObject {
	env := s.env
	var on, off []string
	for _, sw := range app.SwitchesInWords(s.shown.Switches) {
		if name := strings.ToLower(env.Say(sw.Name)); sw.On {
			on = append(on, name)
		} else {
			off = append(off, name)
		}
	}
	line := report.Say("ui.home.switches")
	if len(on) == 0 {
		line = report.Say("ui.home.switches_off")
	} else if len(off) == 0 {
		line = report.Say("ui.home.switches_on")
	}
	text := env.Say(line.With("on", strings.Join(on, ", ")).With("off", strings.Join(off, ", ")))
	return kit.Flow(kit.Muted(text), kit.Link(env.T("ui.nav.settings"), env.Go.Settings))
}
