package journal

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// history shows what has been written for one code, across runs.
type history struct {
	*page
	which  *kit.Select
	code   *widget.Entry
	name   *kit.Text
	forget *widget.Button
	writes *screen.Table
}

// HistoryScreen opens on one code's history.
func HistoryScreen(env *screen.Env, id, key string, back func()) screen.Screen {
	s := &page{env: env, content: kit.Slot(), picker: env.Select([]string{""}, nil)}
	screen.Load(env, env.App.Engine.Config, func(config rule.Config, err error) {
		env.ShowError(err)
		for _, in := range config.Integrations {
			s.integrations, s.picker.Options = append(s.integrations, in), append(s.picker.Options, in.Title())
		}
		s.showHistory(id, key, back)
	})
	return screen.Screen{Content: s.content}
}

func (s *page) showHistory(id, key string, back func()) {
	env := s.env
	if len(s.integrations) == 0 {
		return
	}
	h := &history{page: s, name: kit.Strong("").OneLine()}
	h.which = env.Select(s.picker.Options[1:], nil)
	h.which.SetSelectedIndex(max(0, slices.IndexFunc(s.integrations, func(in rule.Integration) bool { return in.ID == id })))
	h.which.OnChanged = func(string) { h.look() }
	h.code = env.Search(env.T("ui.history.code"), h.look)
	h.code.Text = key
	h.forget = kit.Button(env.T("ui.history.forget_button"), theme.DeleteIcon(), h.askForget)
	h.writes = screen.NewTable(env, kit.Col{Title: env.T("ui.journal.when"), Weight: 17}, kit.Col{Title: env.T("ui.col.action"), Weight: 19},
		kit.Col{Title: env.T("ui.col.field"), Weight: 22}, kit.Col{Title: env.T("ui.col.before"), Weight: 21}, kit.Col{Title: env.T("ui.col.after"), Weight: 21})
	body := kit.Frame(look.GapSmall+2, h.writes, kit.Lead(kit.Row(kit.Wide(220, h.which), kit.Wide(220, h.code)), h.name), h.writes)
	kit.Set(s.content, kit.Page(env.T("ui.history.button"), "", body, kit.Button(env.T("ui.back"), theme.NavigateBackIcon(), back), h.forget))
	env.Window.Canvas().Focus(h.code)
	h.look()
}

func (h *history) asked() (id, key string) {
	return h.integrations[h.which.SelectedIndex()].ID, strings.TrimSpace(h.code.Text)
}

func (h *history) look() {
	env := h.env
	id, key := h.asked()
	kit.EnableIf(key != "", h.forget)
	h.name.SetText("")
	if key == "" {
		h.writes.SetEmpty(kit.Empty(theme.SearchIcon(), env.T("ui.history.ask"), env.T("ui.history.ask_hint")))
		h.writes.SetRows(nil)
		return
	}
	h.withSubject(id, func(subject *changes.Subject) {
		screen.Load(env, func(ctx context.Context) ([]report.Write, error) { return env.App.Engine.History(ctx, id, key) }, func(writes []report.Write, err error) {
			if nowID, nowKey := h.asked(); nowID == id && nowKey == key {
				env.ShowError(err)
				h.show(subject, writes)
			}
		})
	})
}

func (h *history) show(subject *changes.Subject, writes []report.Write) {
	env := h.env
	var rows []kit.TableRow
	for _, write := range writes {
		when, list := env.When(write.At), write.Changes
		if len(list) == 0 {
			rows = append(rows, kit.TableRow{Cells: []kit.Cell{{Text: when}, changes.ActionCell(env, write.Action)}})
		}
		for _, change := range list {
			action := changes.ActionCell(env, change.Action)
			if change.Undone {
				action.Text, action.Tone = env.Say(report.Say("ui.history.undone").With("action", action.Text)), look.Quiet
			}
			rows = append(rows, changes.Stacked([]kit.Cell{{Text: when}, action, {Text: subject.Label(change.Field)}},
				changes.Side{Heading: env.T("ui.col.before"), Cell: changes.Value(env, change.Old)},
				changes.Side{Heading: env.T("ui.col.after"), Cell: changes.Value(env, change.New)},
				func() { changes.NewTable(subject, changes.Past).Detail(write.Row) })...)
			when = ""
		}
	}
	if len(writes) > 0 {
		h.name.SetText(writes[0].Name)
	}
	h.writes.SetEmpty(kit.Empty(theme.SearchIcon(), env.T("ui.history.none"), env.T("ui.history.none_hint")))
	h.writes.SetRows(rows)
}

func (h *history) askForget() {
	env := h.env
	id, key := h.asked()
	say := func(code string) string { return env.Say(report.Say(code).With("key", key)) }
	env.ConfirmDanger(say("ui.history.forget_title"), say("ui.history.forget_about"), env.T("ui.history.forget"), func() {
		env.Do(func(ctx context.Context) error { return env.App.Engine.Forget(ctx, id, key) }, func() {
			env.Toast(say("ui.history.forgotten"))
			h.look()
		})
	})
}
