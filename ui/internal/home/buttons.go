package home

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
)

// step is the button that a person should press on a card. It is the only bright one.
type step int

const (
	noStep step = iota
	// ownStep is for a suspect input, whose box has its own main button.
	ownStep
	remedyStep
	reviewStep
	previewStep
	runStep
	folderStep
	journalStep
	resumeStep
)

// nextStep goes by the first condition that a button of the card can do something about.
func (c card) nextStep(standing report.Standing, hasRemedy bool) step {
	switch {
	case standing.Is(report.IsRunning):
		return noStep
	case len(c.Reasons) > 0:
		return ownStep
	case hasRemedy:
		return remedyStep
	}
	for _, mark := range standing.Marks {
		switch mark.Condition {
		case report.IsHalfUndone:
			return journalStep
		case report.IsFailed, report.IsInterrupted:
			return runStep
		case report.IsRejected, report.IsTakenOver, report.IsArrived:
			return previewStep
		case report.IsAllRejected, report.IsToReview:
			return reviewStep
		case report.IsLate, report.IsNeverRun:
			if c.Folder != "" && !standing.Is(report.IsArrived) {
				return folderStep
			}
			return previewStep
		case report.IsPaused:
			// After an undo, the pause is what keeps the same values from being written again.
			if !standing.Is(report.IsUndone) {
				return resumeStep
			}
		}
	}
	return noStep
}

func (c card) buttons(env *screen.Env, standing report.Standing, next step) fyne.CanvasObject {
	id, all := c.State.ID, kit.Row()
	add := func(when bool, is step, code string, icon fyne.Resource, tapped func()) *widget.Button {
		button := kit.Button(env.T(code), icon, tapped)
		if is == next {
			button = kit.Primary(env.T(code), icon, tapped)
		}
		if when {
			all.Add(button)
		}
		return button
	}
	waiting, waits := toReview(standing)
	add(waits && standing.Is(report.IsToReview, report.IsAllRejected), reviewStep, "ui.home.review", theme.CheckButtonCheckedIcon(), func() { c.open(env, waiting) })
	add(next == journalStep, journalStep, "ui.preview.to_journal", theme.HistoryIcon(), env.Go.Journal)
	add(next == resumeStep, resumeStep, "ui.home.resume", nil, c.set(env, env.App.Engine.SetPaused, false))
	add(true, previewStep, "ui.preview", theme.VisibilityIcon(), func() { env.Go.Preview(id, "") })
	kit.EnableIf(!c.State.Running, add(true, runStep, "ui.run_now", theme.MediaPlayIcon(), func() { env.Go.Run(id) }))
	add(c.Folder != "", folderStep, "ui.home.open_folder", theme.FolderOpenIcon(), func() { env.OpenFolder(c.Folder) })
	return kit.Spread(all, c.menu(env))
}

func (c card) set(env *screen.Env, change func(context.Context, string, bool) error, on bool) func() {
	return func() { env.Do(func(ctx context.Context) error { return change(ctx, c.State.ID, on) }, nil) }
}

func (c card) menu(env *screen.Env) fyne.CanvasObject {
	id, s, e := c.State.ID, c.State, env.App.Engine
	var items []*fyne.MenuItem
	add := func(when bool, code string, action func()) {
		if when {
			items = append(items, fyne.NewMenuItem(env.T(code), action))
		}
	}
	add(c.TakesFiles, "ui.home.preview_file", func() {
		env.OpenFile(env.T("ui.home.choose_title"), screen.DataFiles, func(path string) { env.Go.Preview(id, path) })
	})
	add(c.Rule.Direction != rule.Outbound, "kind.check", func() { env.Go.Check(id, "") })
	add(c.Rule.Direction == rule.Outbound, "ui.home.resend", func() { env.Go.Check(id, "") })
	add(!s.Paused, "ui.home.pause", c.set(env, e.SetPaused, true))
	add(s.Paused, "ui.home.resume", c.set(env, e.SetPaused, false))
	add(!s.ReadMode, "ui.home.read_mode_on", c.set(env, e.SetReadMode, true))
	add(s.ReadMode, "ui.home.read_mode_off", c.set(env, e.SetReadMode, false))
	add(c.Rule.Direction != rule.Outbound, "suspect.ui.learned", func() { suspect.ShowLearned(env, id) })
	add(true, "ui.home.edit", func() { env.Go.EditIntegration(id) })
	return env.Menu(env.T("ui.more"), items...)
}
