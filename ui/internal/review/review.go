// Package review is the screen of what waits for a person: conflicts, closes, rejects, drift and the retry queue.
package review

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// tab is one of the lists.
type tab int

const (
	noTab tab = iota
	conflictsTab
	closesTab
	rejectsTab
	driftTab
	retriesTab
)

// pane shows one list of one integration.
type pane struct {
	content fyne.CanvasObject
	refresh func()
}

type page struct {
	env                *screen.Env
	picker, tabs, body *fyne.Container
	overview           report.Overview

	id  string
	tab tab
	// key is that of the customer whose page has led here.
	key string
	// pane is nil while it is being read.
	pane     *pane
	requests screen.Latest
}

// Screen opens on an integration or, with the empty id, on the first that has something to review.
func Screen(env *screen.Env, id string) screen.Screen { return screenAt(env, id, noTab, "") }

// ListScreen opens on one of an integration's lists, whatever else waits, and chooses a key's item if it has one.
func ListScreen(env *screen.Env, id string, list report.List, key string) screen.Screen {
	return screenAt(env, id, map[report.List]tab{
		report.ConflictList: conflictsTab, report.CloseList: closesTab, report.RejectList: rejectsTab,
		report.LookAlikeList: rejectsTab, report.DriftList: driftTab, report.RetryList: retriesTab,
	}[list], key)
}

func screenAt(env *screen.Env, id string, first tab, key string) screen.Screen {
	s := &page{env: env, id: id, tab: first, key: key, picker: kit.Row(), tabs: kit.Tight(), body: kit.Slot()}
	s.refresh()
	return screen.Screen{Content: kit.Page(env.T("ui.nav.review"), "", kit.Frame(look.GapSmall+2, s.body, s.tabs, s.body), s.picker), Refresh: s.refresh}
}

// Waiting counts what an integration has to review. A rejected cell counts only while it is new.
func Waiting(in report.IntegrationState) int {
	return in.Conflicts + in.Closes + in.Rejects + in.NewCellRejects + in.NewDrift
}

func (s *page) refresh() {
	screen.Load(s.env, s.env.App.Engine.Overview, func(overview report.Overview, err error) {
		overview.Integrations = slices.DeleteFunc(overview.Integrations, func(in report.IntegrationState) bool { return in.Draft })
		s.overview = overview
		switch {
		case err != nil:
			s.say(kit.Column(s.env.ErrorNotice(err)))
		case len(overview.Integrations) == 0:
			s.say(kit.Empty(theme.ConfirmIcon(), s.env.T("ui.review.nothing"), s.env.T("ui.review.nothing_hint"),
				kit.Button(s.env.T("ui.preview.to_home"), nil, s.env.Go.Home)))
		case s.pane == nil:
			s.open(s.id, s.tab)
		default:
			s.showHead()
			s.pane.refresh()
		}
	})
}

func (s *page) say(content fyne.CanvasObject) {
	s.pane = nil
	kit.Set(s.picker)
	kit.Set(s.tabs)
	kit.Set(s.body, content)
}

// current is the chosen integration or, failing that, the first that has something waiting.
func (s *page) current() report.IntegrationState {
	all := s.overview.Integrations
	i := slices.IndexFunc(all, func(in report.IntegrationState) bool { return in.ID == s.id })
	if i < 0 {
		i = max(0, slices.IndexFunc(all, func(in report.IntegrationState) bool { return Waiting(in) > 0 }))
	}
	return all[i]
}

func (s *page) open(id string, chosen tab) {
	s.id, s.pane, s.env.OnMend = id, nil, nil
	in := s.current()
	s.id = in.ID
	switch {
	case chosen != noTab:
		s.tab = chosen
	case in.Conflicts == 0 && in.Closes > 0:
		s.tab = closesTab
	case in.Conflicts == 0 && in.Rejects+in.CellRejects > 0:
		s.tab = rejectsTab
	case in.Conflicts == 0 && in.Drift > 0:
		s.tab = driftTab
	default:
		s.tab = conflictsTab
	}
	s.showHead()
	kit.Set(s.body)
	screen.LoadLatest(s.env, &s.requests, func(ctx context.Context) (*changes.Subject, error) {
		return changes.Read(ctx, s.env, in.ID, changes.Briefly)
	},
		func(subject *changes.Subject, err error) {
			if err != nil {
				s.say(kit.Column(s.env.ErrorNotice(err)))
				return
			}
			s.pane = s.build(subject)
			kit.Set(s.body, s.pane.content)
			s.pane.refresh()
		})
}

func (s *page) build(subject *changes.Subject) *pane {
	switch s.tab {
	case closesTab:
		return closesPane(s.env, subject)
	case rejectsTab:
		return rejectsPane(s.env, subject, s.key)
	case driftTab:
		return driftPane(s.env, subject)
	case retriesTab:
		return retriesPane(s.env, subject)
	}
	return conflictsPane(s.env, subject, s.key)
}

func (s *page) showHead() {
	env, in := s.env, s.current()
	picker := env.Select(nil, nil)
	for _, other := range s.overview.Integrations {
		name := other.Name
		if n := Waiting(other); n > 0 {
			name += " (" + env.Lang.Number(n) + ")"
		}
		if picker.Options = append(picker.Options, name); other.ID == in.ID {
			picker.Selected = name
		}
	}
	picker.OnChanged = func(string) { s.open(s.overview.Integrations[picker.SelectedIndex()].ID, noTab) }
	kit.Set(s.picker, kit.Wide(280, picker))

	item := func(which tab, action report.Action, n int, code string) fyne.CanvasObject {
		tone, icon := changes.Look(action)
		if n == 0 {
			tone = look.Quiet
		}
		line := kit.Lead(kit.Icon(tone, icon, 18), kit.Strong(env.T(code)).OneLine())
		if which != retriesTab {
			line.Add(kit.Heading(env.Lang.Number(n)).In(tone).Unwrapped())
		}
		tile := kit.NewTile(kit.Inset(look.Gap, look.GapSmall+2, line), func() { s.open(in.ID, which) })
		tile.Select(which == s.tab)
		return tile
	}
	tabs := []fyne.CanvasObject{
		item(conflictsTab, report.Queue, in.Conflicts, "ui.tile.conflict"),
		item(closesTab, report.ClosePending, in.Closes, "ui.row.to_close"),
		item(rejectsTab, report.Rejected, in.Rejects+in.CellRejects, "ui.tile.reject"),
		item(driftTab, report.Drift, in.Drift, "drift.tab"),
	}
	if s.overview.Switches.RetryQueue {
		tabs = append(tabs, item(retriesTab, report.Reopen, 0, "handover.switch.retry"))
	}
	kit.Set(s.tabs, tabs...)
}
