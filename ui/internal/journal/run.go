package journal

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// linesShown is how many of a run's sentences stand above its changes; the rest are a click away.
const linesShown = 4

// withSubject reads an integration's labels and then goes on, or says why it cannot.
func (s *page) withSubject(id string, then func(*changes.Subject)) {
	screen.Load(s.env, func(ctx context.Context) (*changes.Subject, error) {
		return changes.Read(ctx, s.env, id, changes.Briefly)
	},
		func(subject *changes.Subject, err error) {
			if s.env.ShowError(err); err == nil {
				then(subject)
			}
		})
}

func (s *page) showRun(run report.Run) {
	s.withSubject(run.Integration, func(subject *changes.Subject) {
		env, table := s.env, s.writes(subject, run)
		by := env.T("ui.journal.by_hand")
		if run.Automatic {
			by = env.T("ui.journal.automatic")
		}
		entry := env.Say(report.Say("ui.journal.entry").Num("entry", int(run.ID)))
		facts := slices.DeleteFunc([]string{entry, env.When(run.Started), env.Say(run.Kind.Label()), by, duration(env, run)},
			func(fact string) bool { return fact == "" })
		tone, icon, status := env.RunStatus(run)
		if back := run.TakenBack; back.Any() {
			status = env.Say(back.Sentence())
		}
		counts := run.Counts.Line(run.Cleared, env.Lang)
		if run.Status == report.Suspect && counts != "" {
			counts = notWritten(env, counts)
		}
		summary := kit.Card("", kit.Stack(look.GapSmall,
			kit.Lead(kit.Chip(tone, icon, status), kit.Strong(counts)), s.sentences(subject, run)))
		actions := []fyne.CanvasObject{kit.Button(env.T("ui.back"), theme.NavigateBackIcon(), s.back)}
		if subject.Direction != rule.Outbound && run.Status != report.Running {
			actions = append(actions, kit.Button(env.T("ui.rewind.button"), theme.MediaFastRewindIcon(), func() { s.startRewind(subject, run) }))
		}
		if run.Undoable && run.Status != report.Running {
			actions = append(actions, kit.Button(env.T("ui.undo.this"), theme.ContentUndoIcon(), func() { s.askUndo(run) }))
		}
		kit.Set(s.content, kit.Page(subject.Title(), strings.Join(facts, " · "), kit.Frame(look.GapSmall+2, table.Table, summary, table.Table), actions...))
	})
}

func (s *page) sentences(subject *changes.Subject, run report.Run) fyne.CanvasObject {
	env := s.env
	var lines []string
	var ofRun []report.Message
	shown, buttons := kit.Stack(2), kit.Flow()
	for i, line := range subject.Wording().Lines(run) {
		m, text := run.Messages[i], kit.Body(line)
		if m.Is(report.CountsLine) { // the counts stand above
			continue
		}
		// A row may have been mended since, so its remedies are left to the list of rejects.
		if m.Args["key"] != "" && m.Args["file"] != "" {
			text = text.OneLine()
		} else {
			ofRun = append(ofRun, m)
		}
		if lines = append(lines, line); len(lines) <= linesShown {
			shown.Add(text)
		}
	}
	if len(lines) > min(linesShown, len(ofRun)) {
		label := env.Say(report.Say("ui.journal.all_lines").Count(len(lines)))
		buttons.Add(kit.Subtle(label, theme.ListIcon(), func() {
			table := screen.NewTable(env, kit.Col{Title: label, Weight: 1})
			table.SetList(len(lines), func(i int) kit.TableRow {
				return kit.TableRow{Cells: kit.Cells(lines[i]), Tapped: func() { env.Inform(env.T("ui.nav.journal"), lines[i]) }}
			})
			env.Offer(env.T("ui.nav.journal"), kit.Tall(420, table), kit.Button(env.T("ui.copy"), theme.ContentCopyIcon(), func() {
				env.Copy(strings.Join(lines, "\n"))
			}))
		}))
	}
	if buttons.Objects = append(buttons.Objects, env.Remedies(ofRun...)...); len(ofRun) < len(lines) {
		buttons.Add(kit.Button(env.T("ui.nav.review"), nil, func() { env.Go.ReviewList(run.Integration, report.RejectList, "") }))
	}
	if len(buttons.Objects) > 0 {
		shown.Add(kit.Inset(0, look.GapTiny, buttons))
	}
	return shown
}

func (s *page) writes(subject *changes.Subject, run report.Run) *changes.Table {
	env, table := s.env, changes.NewTable(subject, changes.Past)
	table.SetEmpty(kit.Centred(400, kit.Muted(env.T("ui.journal.no_writes")).Centre()))
	table.Actions = func(row report.Row) []*widget.Button {
		return []*widget.Button{kit.Button(env.T("ui.history.of_this"), theme.HistoryIcon(), func() {
			s.showHistory(run.Integration, row.Key, func() { s.showRun(run) })
		})}
	}
	table.SetFetch(func(ctx context.Context, offset, limit int) ([]kit.TableRow, int, error) {
		writes, err := env.App.Engine.RunWrites(ctx, run.ID, offset, limit+1)
		var lines []kit.TableRow
		for _, write := range writes[:min(len(writes), limit)] {
			lines = append(lines, table.Lines(write.Row)...)
		}
		if len(writes) > limit {
			return lines, screen.More, err
		}
		return lines, offset + len(writes), err
	})
	return table
}
