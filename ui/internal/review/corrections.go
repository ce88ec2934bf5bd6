package review

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

func (r *rejects) correct(corrections ...report.Correction) {
	r.goThrough(func(ctx context.Context) error { return r.env.App.Engine.Correct(ctx, r.subject.ID, corrections...) })
}

// mend has rows go through at once. A whole file is previewed first.
func (r *rejects) mend(remedy report.Remedy) {
	env := r.env
	if r.open == nil || r.open.Level == report.FileLevel {
		env.Mend(remedy, func() { env.Go.Preview(r.subject.ID, "") })
		return
	}
	r.goThrough(func(ctx context.Context) error { return env.App.Engine.Mend(ctx, remedy) })
}

// goThrough makes a change, runs the rows that have been dealt with, and says what became of them.
func (r *rejects) goThrough(change func(context.Context) error) {
	env, changed := r.env, false
	screen.Work(env, env.T("step.writing"), func(ctx context.Context, progress func(report.Progress)) (*report.Summary, error) {
		if err := change(ctx); err != nil {
			return nil, err
		}
		changed = true
		result, err := env.App.Engine.RunMended(ctx, r.subject.ID, env.RunOptions(progress))
		if result == nil {
			return nil, err
		}
		return &result.Summary, result.Close()
	}, func(ran *report.Summary, err error) {
		if err == nil && ran != nil && ran.Failure != nil {
			err = *ran.Failure
		}
		switch why := report.Say("cause.kept_for_later"); {
		case !changed:
			r.outcome.Set(look.Bad, r.subject.Say(report.Explain(err)), env.Remedies(report.Explain(err))...)
		case err != nil:
			why = why.Because(report.Explain(err))
			r.outcome.Set(look.Warn, r.subject.Say(why), env.Remedies(why)...)
		default:
			tone, told := outcomeOf(ran)
			r.outcome.Set(tone, r.subject.Say(told), env.Remedies(told)...)
		}
		env.Go.Refresh()
	})
}

func outcomeOf(ran *report.Summary) (look.Tone, report.Message) {
	if ran == nil {
		return look.Info, report.Say("cause.next_file")
	}
	c, tone := ran.Counts, look.Good
	var said []report.Message
	if through := c.Create + c.Update + c.Reopen + c.Unchanged; through > 0 {
		said = append(said, report.Say("cause.went_through").Count(through))
	}
	if c.Reject > 0 {
		tone, said = look.Warn, append(said, report.Say("cause.still_rejected").Count(c.Reject))
	}
	if c.CellReject > 0 {
		said = append(said, report.Say("cause.cells_left").Count(c.CellReject))
	}
	// The notes say why rows were held back.
	if len(said) == 0 || ran.Status != report.OK {
		tone, said = look.Warn, append(said, ran.Notes...)
	}
	if len(said) == 0 {
		return look.Info, report.Say("cause.next_file")
	}
	told := said[0]
	told.More = said[1:]
	return tone, told
}

// tellOfCorrections leads to the corrections that are remembered, if there are any.
func (r *rejects) tellOfCorrections(place *fyne.Container) {
	env := r.env
	screen.Load(env, func(ctx context.Context) ([]report.Correction, error) {
		return env.App.Engine.Corrections(ctx, r.subject.ID)
	},
		func(all []report.Correction, _ error) { // the list of causes tells of an error
			if kit.Set(place); len(all) > 0 {
				label := env.Say(report.Say("correct.list_button").Count(len(all)))
				kit.Set(place, kit.Subtle(label, theme.ListIcon(), func() { r.listCorrections(all) }))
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
