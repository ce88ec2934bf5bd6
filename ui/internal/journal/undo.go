package journal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// takingBack is an undo or a rewind that a person is about to be asked about.
type takingBack struct {
	kind        report.RunKind
	integration string
	// question gets the integration's name.
	question, yes, done report.Message
	preview             func(context.Context, engine.RunOptions) (*engine.Result, error)
	write               func(context.Context, engine.RunOptions) (report.Undo, error)
}

func (s *page) askUndo(run report.Run) {
	e, id := s.env.App.Engine, run.Integration
	s.ask(takingBack{
		kind: report.UndoRun, integration: id,
		question: report.Say("ui.undo.title").With("when", s.env.When(run.Started)), yes: report.Say("ui.undo.yes"), done: report.Say("ui.undo.done"),
		preview: func(ctx context.Context, o engine.RunOptions) (*engine.Result, error) {
			return e.PreviewUndo(ctx, id, o)
		},
		write: func(ctx context.Context, o engine.RunOptions) (report.Undo, error) { return e.Undo(ctx, id, o) },
	})
}

// ask says what would be put back, and does it after a yes.
func (s *page) ask(t takingBack) {
	env := s.env
	var subject *changes.Subject
	screen.Work(env, env.T("ui.undo.looking"), func(ctx context.Context, progress func(report.Progress)) (_ *engine.Result, err error) {
		if subject, err = changes.Read(ctx, env, t.integration, changes.Patiently); err != nil {
			return nil, err
		}
		return t.preview(ctx, env.RunOptions(func(p report.Progress) {
			p.Step = report.Say("step.comparing")
			progress(p)
		}))
	}, func(result *engine.Result, err error) {
		if errors.Is(err, engine.ErrNothingToRewind) {
			env.Inform(env.Say(t.kind.Label()), env.Explain(err))
			return
		}
		if env.ShowError(err); err != nil {
			return
		}
		// The table must stay in sight, and it has every record that the notes are about.
		forecast := result.Undo
		forecast.Notes = forecast.Notes[:min(len(forecast.Notes), linesShown)]
		text := paragraph(subject, slices.Concat(result.Notes, forecast.Forecast(t.kind)))
		title := env.Say(t.question.With("name", subject.Title()))
		changes.Confirm(subject, result, title, text, env.Say(t.yes), func() { s.takeBack(t, subject, result.Fingerprint) })
	})
}

func paragraph(subject *changes.Subject, messages []report.Message) string {
	said := make([]string, len(messages))
	for i, message := range messages {
		said[i] = subject.Say(message)
	}
	return strings.Join(said, " ")
}

func (s *page) takeBack(t takingBack, subject *changes.Subject, fingerprint string) {
	env := s.env
	screen.Work(env, env.T("step.undoing"), func(ctx context.Context, progress func(report.Progress)) (report.Undo, error) {
		options := env.RunOptions(progress)
		options.Fingerprint = fingerprint
		return t.write(ctx, options)
	}, func(done report.Undo, err error) {
		s.back()
		env.Go.Refresh()
		said := kit.Stack(look.GapTiny)
		for _, sentence := range done.Sentences(t.kind) {
			said.Add(kit.Body(subject.Say(sentence)))
		}
		switch {
		case screen.Cancelled(err):
			env.ToastIn(look.Warn, env.T("ui.undo.cancelled"))
		case err == nil:
			s.offerPause(t.integration, env.Say(t.done), said)
		case done.Any():
			s.offerPause(t.integration, env.T("ui.undo.incomplete"), kit.Column(env.ErrorNotice(err), said))
		default:
			env.ShowError(err)
		}
	})
}

func (s *page) offerPause(id, title string, said fyne.CanvasObject) {
	env := s.env
	var dialog *widget.PopUp
	pause := kit.Primary(env.T("ui.undo.pause"), theme.MediaPauseIcon(), func() {
		dialog.Hide()
		env.Do(func(ctx context.Context) error { return env.App.Engine.SetPaused(ctx, id, true) }, func() { env.Toast(env.T("ui.undo.paused")) })
	})
	dialog = env.Dialog(title, said, kit.Button(env.T("ui.undo.no_pause"), nil, func() { dialog.Hide() }), pause)
}
