// Package journal is the screen of past runs: what each said and wrote, one code's history, undo and rewind.
package journal

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

type page struct {
	env     *screen.Env
	content *fyne.Container
	list    fyne.CanvasObject

	picker        *kit.Select
	idle          *widget.Check
	undo, history *widget.Button
	table         *screen.Table

	integrations []rule.Integration
	// undoable is the newest listed run that Undo would take back.
	undoable report.Run
}

// Screen lists the runs, newest first.
func Screen(env *screen.Env) screen.Screen { return newPage(env).screen() }

// EntryScreen opens on one entry, with the list behind it.
func EntryScreen(env *screen.Env, entry int64) screen.Screen {
	s := newPage(env)
	screen.Load(env, func(ctx context.Context) ([]report.Run, error) {
		return env.App.Engine.Journal(ctx, engine.JournalFilter{Entry: entry})
	}, func(runs []report.Run, err error) {
		if env.ShowError(err); len(runs) > 0 {
			s.showRun(runs[0])
		}
	})
	return s.screen()
}

func (s *page) screen() screen.Screen { return screen.Screen{Content: s.content, Refresh: s.refresh} }

func newPage(env *screen.Env) *page {
	s := &page{env: env}
	s.picker = env.Select([]string{env.T("ui.journal.all")}, func(string) { s.fill() })
	s.picker.Selected = s.picker.Options[0]
	s.idle = widget.NewCheck(env.T("ui.journal.idle"), func(bool) { s.fill() })
	s.undo = kit.Button(env.T("ui.undo.button"), theme.ContentUndoIcon(), func() { s.askUndo(s.undoable) })
	s.history = kit.Button(env.T("ui.history.button"), theme.SearchIcon(), func() { s.showHistory(s.chosen(), "", s.back) })
	kit.EnableIf(false, s.undo, s.history)
	s.table = screen.NewTable(env, kit.Col{Title: env.T("ui.journal.number"), Weight: 6.5},
		kit.Col{Title: env.T("ui.journal.when"), Weight: 18}, kit.Col{Title: env.T("ui.journal.integration"), Weight: 18},
		kit.Col{Title: env.T("ui.col.state"), Weight: 21.5}, kit.Col{Title: env.T("ui.journal.what"), Weight: 30},
		kit.Col{Title: env.T("ui.journal.duration"), Weight: 8.5})
	s.table.SetEmpty(kit.Empty(theme.HistoryIcon(), env.T("ui.journal.none"), env.T("ui.journal.none_hint"),
		kit.Button(env.T("ui.preview.to_home"), nil, env.Go.Home)))
	s.list = kit.Page(env.T("ui.nav.journal"), "", kit.Frame(look.GapSmall+2, s.table, kit.Row(kit.Wide(260, s.picker), s.idle), s.table), s.history, s.undo)
	s.content = kit.Slot(s.list)

	screen.Load(env, env.App.Engine.Config, func(config rule.Config, err error) {
		env.ShowError(err)
		s.integrations = slices.DeleteFunc(config.Integrations, func(in rule.Integration) bool { return in.Draft })
		for _, in := range s.integrations {
			s.picker.Options = append(s.picker.Options, in.Title())
		}
		kit.EnableIf(len(s.integrations) > 0, s.history)
		s.fill()
	})
	return s
}

func (s *page) back() { kit.Set(s.content, s.list) }

// chosen is the id of the integration that the list is narrowed to, if any.
func (s *page) chosen() string {
	if i := s.picker.SelectedIndex(); i > 0 {
		return s.integrations[i-1].ID
	}
	return ""
}

func (s *page) title(id string) string {
	if i := slices.IndexFunc(s.integrations, func(in rule.Integration) bool { return in.ID == id }); i >= 0 {
		return s.integrations[i].Title()
	}
	return id
}

func (s *page) refresh() {
	s.table.Reload()
	s.findUndoable()
}

func (s *page) fill() {
	filter := engine.JournalFilter{Integration: s.chosen(), SkipIdle: !s.idle.Checked}
	s.table.SetFetch(func(ctx context.Context, offset, limit int) ([]kit.TableRow, int, error) {
		page := filter
		page.Limit = offset + limit + 1
		runs, err := s.env.App.Engine.Journal(ctx, page)
		var rows []kit.TableRow
		for _, run := range runs[min(offset, len(runs)):min(offset+limit, len(runs))] {
			rows = append(rows, s.row(run))
		}
		if len(runs) == page.Limit {
			return rows, screen.More, err
		}
		return rows, len(runs), err
	})
	s.findUndoable()
}

func (s *page) findUndoable() {
	id := s.chosen()
	screen.Load(s.env, func(ctx context.Context) ([]report.Run, error) {
		return s.env.App.Engine.Journal(ctx, engine.JournalFilter{Integration: id, SkipIdle: true, Limit: screen.PageSize})
	}, func(runs []report.Run, _ error) { // the table tells the error
		if id != s.chosen() {
			return
		}
		// Confirmed closes and retries are undone with their run, which is the one to name.
		i := slices.IndexFunc(runs, func(r report.Run) bool { return r.Undoable && r.Kind != report.CloseRun && r.Kind != report.RetryRun })
		if i < 0 {
			i = slices.IndexFunc(runs, func(r report.Run) bool { return r.Undoable })
		}
		if kit.EnableIf(i >= 0 && runs[i].Status != report.Running, s.undo); i >= 0 {
			s.undoable = runs[i]
		}
	})
}

func (s *page) row(run report.Run) kit.TableRow {
	env := s.env
	tone, icon, status := env.RunStatus(run)
	what := outcome(run, env.Lang)
	if what == "" && len(run.Lines) > 0 {
		what = env.Wording(nil).Lines(run)[0]
	} else if run.Status == report.Suspect {
		what = notWritten(env, what)
	}
	if run.Kind != report.SourceRun {
		what = env.Say(run.Kind.Label()) + ": " + cmp.Or(what, "—")
	}
	return kit.TableRow{Tapped: func() { s.showRun(run) }, Cells: []kit.Cell{
		{Text: strconv.FormatInt(run.ID, 10), Tone: look.Quiet}, {Text: env.When(run.Started)}, {Text: s.title(run.Integration), Bold: true},
		{Text: status, Tone: tone, Icon: icon}, {Text: what}, {Text: duration(env, run), Tone: look.Quiet},
	}}
}

// outcome counts the unchanged rows only when they are all there is, or they would push the rejects out of sight.
func outcome(run report.Run, lang report.Language) string {
	telling := run.Counts
	telling.Unchanged = 0
	return cmp.Or(telling.Line(run.Cleared, lang), run.Counts.In(lang))
}

// notWritten keeps a suspect run's counts from reading as what it did.
func notWritten(env *screen.Env, counts string) string {
	return env.Say(report.Say("suspect.ui.not_written").With("what", counts))
}

func duration(env *screen.Env, run report.Run) string {
	switch took := run.Finished.Sub(run.Started); {
	case run.Finished.IsZero():
		return ""
	case took < time.Second:
		return "< 1 s"
	case took < 100*time.Second:
		return env.Lang.Number(int(took.Seconds())) + " s"
	default:
		return env.Lang.Number(int(took.Round(time.Minute).Minutes())) + " min"
	}
}
