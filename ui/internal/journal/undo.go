package journal

import (
	"context"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// askUndo says what would be put back, and undoes after a yes.
func (s *page) askUndo(run report.Run) {
	env := s.env
	var subject *changes.Subject
	screen.Work(env, env.T("ui.undo.looking"), func(ctx context.Context, progress func(report.Progress)) (_ *engine.Result, err error) {
		if subject, err = changes.Read(ctx, env, run.Integration, changes.Patiently); err != nil {
			return nil, err
		}
		return env.App.Engine.PreviewUndo(ctx, run.Integration, env.RunOptions(func(p report.Progress) {
			p.Step = report.Say("step.comparing")
			progress(p)
		}))
	}, func(result *engine.Result, err error) {
		if env.ShowError(err); err != nil {
			return
		}
		title := env.Say(report.Say("ui.undo.title").With("name", subject.Title()).With("when", env.When(run.Started)))
		changes.Confirm(subject, result, title, env.Sentences(previewSentences(result.Undo)), env.T("ui.undo.yes"), func() { s.runUndo(run.Integration) })
	})
}

// previewSentences is Undo.Sentences for an undo that has not happened yet.
func previewSentences(undo report.Undo) []report.Message {
	sentences := []report.Message{report.Say("ui.undo.will_restore").Count(undo.Restored)}
	if undo.Kept > 0 {
		sentences = append(sentences, report.Say("ui.undo.will_keep").Count(undo.Kept))
	}
	if undo.Created > 0 {
		sentences = append(sentences, report.Say("undo.created").Count(undo.Created))
	}
	if undo.Reopened > 0 {
		sentences = append(sentences, report.Say("undo.reopened").Count(undo.Reopened))
	}
	if undo.Duplicates > 0 {
		sentences = append(sentences, report.Say("undo.duplicates").Count(undo.Duplicates))
	}
	return sentences
}

func (s *page) runUndo(id string) {
	env := s.env
	screen.Work(env, env.T("step.undoing"), func(ctx context.Context, progress func(report.Progress)) (report.Undo, error) {
		return env.App.Engine.Undo(ctx, id, env.RunOptions(progress))
	}, func(undo report.Undo, err error) {
		s.back()
		env.Go.Refresh()
		if screen.Cancelled(err) {
			env.ToastIn(look.Warn, env.T("ui.undo.cancelled"))
		}
		if env.ShowError(err); err == nil {
			s.offerPause(id, undo)
		}
	})
}

func (s *page) offerPause(id string, undo report.Undo) {
	env := s.env
	var dialog *widget.PopUp
	pause := kit.Primary(env.T("ui.undo.pause"), theme.MediaPauseIcon(), func() {
		dialog.Hide()
		env.Do(func(ctx context.Context) error { return env.App.Engine.SetPaused(ctx, id, true) }, func() { env.Toast(env.T("ui.undo.paused")) })
	})
	dialog = env.Dialog(env.T("ui.undo.done"), kit.Body(env.Sentences(undo.Sentences())),
		kit.Button(env.T("ui.undo.no_pause"), nil, func() { dialog.Hide() }), pause)
}
