package review

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// correctorsShown keeps the list in sight. A row's further cells come up as these are corrected.
const correctorsShown = 3

// correctors gives a line for each cell of a reject, in which to mend it.
func (r *rejects) correctors(k report.Reject) fyne.CanvasObject {
	env, lines := r.env, kit.Stack(look.GapTiny)
	columns := k.ToCorrect()
	for _, column := range columns[:min(len(columns), correctorsShown)] {
		entry := kit.Entry(column)
		for _, fault := range k.Faults {
			if at := slices.Index(fault.Columns, column); at >= 0 {
				entry.SetText(fault.Texts[at])
			}
		}
		entry.OnSubmitted = func(text string) { r.correct(report.Correction{Key: k.Key, Column: column, Value: text}) }
		without := kit.Button(env.T("correct.leave_out_button"), nil, func() { r.correct(report.Correction{Key: k.Key, Column: column, LeaveOut: true}) })
		kit.EnableIf(!r.required(column), without)
		lines.Add(kit.Lead(kit.Wide(140, kit.Strong(column).OneLine()), entry,
			kit.Button(env.T("correct.button"), theme.ConfirmIcon(), func() { entry.OnSubmitted(entry.Text) }), without))
	}
	lines.Hidden = len(columns) == 0
	return lines
}

func (r *rejects) required(column string) bool {
	return slices.ContainsFunc(r.subject.Mapping, func(row rule.MappingRow) bool {
		return row.Required && (row.Column == column || slices.Contains(row.Value.Columns(), column))
	})
}

// leaveOutAll gives the button for several rejects whose rows can all do without their bad cells, or nil.
func (r *rejects) leaveOutAll(chosen []report.Reject) fyne.CanvasObject {
	var cells []report.Correction
	for _, k := range chosen {
		columns := k.ToCorrect()
		if len(chosen) == 1 || len(columns) == 0 || slices.ContainsFunc(columns, r.required) {
			return nil
		}
		for _, column := range columns {
			cells = append(cells, report.Correction{Key: k.Key, Column: column, LeaveOut: true})
		}
	}
	env, verb := r.env, r.env.T("correct.leave_out_all")
	return kit.Button(verb, nil, func() {
		env.Confirm(verb, env.Say(report.Say("correct.leave_out_about").Count(len(cells))), verb, func() { r.correct(cells...) })
	})
}

func (r *rejects) correct(corrections ...report.Correction) {
	env := r.env
	env.Do(func(ctx context.Context) error { return env.App.Engine.Correct(ctx, r.subject.ID, corrections...) }, nil)
}

// tellOfCorrections says how many rows wait for a run or, with none, how many corrections there are.
func (r *rejects) tellOfCorrections(notice *kit.Notice, open []report.Reject) {
	env, id := r.env, r.subject.ID
	waiting := map[string]bool{}
	for _, k := range open {
		if k.Corrected {
			waiting[k.Key] = true
		}
	}
	screen.Load(env, func(ctx context.Context) ([]report.Correction, error) { return env.App.Engine.Corrections(ctx, id) },
		func(all []report.Correction, err error) {
			list := kit.Button(env.T("correct.list_button"), nil, func() { r.listCorrections(all) })
			switch {
			case err != nil || len(all) == 0:
				env.ShowErrorIn(notice, err)
			case len(waiting) > 0:
				notice.Set(look.Info, env.Say(report.Say("correct.rows_wait").Count(len(waiting))), list,
					kit.Primary(env.T("ui.preview"), theme.VisibilityIcon(), func() { env.Go.Preview(id, "") }))
			default:
				notice.Set(look.Quiet, env.Say(report.Say("correct.remembered").Count(len(all))), list)
			}
		})
}

func (r *rejects) listCorrections(all []report.Correction) {
	env := r.env
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2}, kit.Col{Title: env.T("form.row.column"), Weight: 3},
		kit.Col{Title: env.T("correct.sent"), Weight: 4}, kit.Col{Title: env.T("correct.taken"), Weight: 4})
	var chosen []report.Correction
	remove := kit.Button(env.T("correct.remove_button"), theme.DeleteIcon(), func() {
		var removed int
		env.Do(func(ctx context.Context) (err error) {
			removed, err = env.App.Engine.RemoveCorrections(ctx, r.subject.ID, chosen...)
			return err
		}, func() { env.Toast(env.Say(report.Say("correct.removed").Count(removed))) })
	})
	cells := func(c report.Correction) []kit.Cell {
		taken := changes.Value(env, c.Value)
		if c.LeaveOut {
			taken.Text = env.T("correct.left_out")
		}
		return []kit.Cell{{Text: c.Key, Bold: true}, {Text: c.Column}, changes.Value(env, c.Sent), taken}
	}
	newSelection(table, func(c report.Correction) string { return c.Key + "\n" + c.Column }, cells, func(ticked []report.Correction) {
		chosen = ticked
		kit.EnableIf(len(chosen) > 0, remove)
	}).set(all)
	env.Offer(env.T("correct.title"), kit.Column(kit.Muted(env.T("correct.list_about")), kit.Tall(320, table)), remove)
}
