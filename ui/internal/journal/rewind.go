package journal

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// startRewind offers the fields that have been written since a run, which the mapping may no longer have.
func (s *page) startRewind(subject *changes.Subject, run report.Run) {
	env := s.env
	screen.Load(env, func(ctx context.Context) ([]string, error) {
		return env.App.Engine.FieldsWrittenSince(ctx, run.Integration, run.ID)
	}, func(fields []string, err error) {
		if env.ShowError(err); err == nil {
			s.chooseRewind(subject, run, fields)
		}
	})
}

// chooseRewind asks how much of what was written from a run on is to be taken back.
func (s *page) chooseRewind(subject *changes.Subject, run report.Run, fields []string) {
	env := s.env
	slices.SortStableFunc(fields, func(a, b string) int { return strings.Compare(subject.Label(a), subject.Label(b)) })

	ticks, grid := make([]*widget.Check, len(fields)), container.NewGridWithColumns(2)
	for i, field := range fields {
		ticks[i] = widget.NewCheck(subject.Label(field), nil)
		grid.Add(ticks[i])
	}
	keys := widget.NewMultiLineEntry()
	keys.PlaceHolder = env.T("ui.rewind.all_keys")
	keys.SetMinRowsVisible(2)
	withdraw := widget.NewCheck(env.T("ui.rewind.withdraw"), nil)
	someFields := kit.NewField(env.T("ui.rewind.fields"), grid, env.T("ui.rewind.fields_hint"))
	kit.ShowIf(len(fields) > 0, someFields)
	form := kit.Column(
		kit.Body(env.T("ui.rewind.about")),
		someFields,
		kit.NewField(env.T("ui.rewind.keys"), keys, ""),
		kit.Stack(look.GapTiny, withdraw, kit.Caption(env.T("ui.rewind.withdraw_hint"))),
	)
	question := report.Say("ui.rewind.title").Num("entry", int(run.ID))
	env.AskWide(env.Say(question.With("name", subject.Title())), form, kit.Primary(env.T("ui.rewind.show"), nil, func() {
		request := engine.Rewinding{Entry: run.ID, Withdraw: withdraw.Checked}
		for i, tick := range ticks {
			if tick.Checked {
				request.Fields = append(request.Fields, fields[i])
			}
		}
		for line := range strings.Lines(keys.Text) {
			if key := strings.TrimSpace(line); key != "" {
				request.Keys = append(request.Keys, key)
			}
		}
		s.askRewind(run.Integration, question, request)
	}))
}

func (s *page) askRewind(id string, question report.Message, request engine.Rewinding) {
	e := s.env.App.Engine
	s.ask(takingBack{
		kind: report.RewindRun, integration: id, question: question, yes: report.Say("ui.rewind.yes"), done: report.Say("ui.rewind.done"),
		preview: func(ctx context.Context, o engine.RunOptions) (*engine.Result, error) {
			return e.PreviewRewind(ctx, id, request, o)
		},
		write: func(ctx context.Context, o engine.RunOptions) (report.Undo, error) {
			return e.Rewind(ctx, id, request, o)
		},
	})
}
