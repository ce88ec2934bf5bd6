// Package suspect shows why a run waits for a person, and takes the answer.
package suspect

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Reason is a suspicion in words.
type Reason struct {
	Sentence string
	Examples []string
}

// Reasons words some suspicions. It may ask Espo for a field's label, if the wording does.
func Reasons(wording report.Wording, suspicions []report.Suspicion) (reasons []Reason) {
	for _, s := range suspicions {
		reason := Reason{Sentence: wording.Say(s.Message)}
		for _, example := range s.Examples {
			reason.Examples = append(reason.Examples, wording.Say(example.Sentence()))
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

func list(reasons []Reason) *fyne.Container {
	all := kit.Stack(look.GapSmall)
	for _, reason := range reasons {
		lines := kit.Stack(2, kit.Strong(reason.Sentence))
		for _, example := range reason.Examples {
			lines.Add(kit.Body(example))
		}
		all.Add(lines)
	}
	return all
}

// Question is a suspect input of one integration. Shown stands for it, so that an answer covers no other.
type Question struct {
	Env        *screen.Env
	ID, Shown  string
	Kind       rule.Kind
	Suspicions []report.Suspicion
	Reasons    []Reason
	// Notes are the run's other sentences.
	Notes []report.Message
}

// Card has the first reason, what follows from it, and the answers. Further reasons and the notes are a click away.
func (q Question) Card(consequence string, answers ...fyne.CanvasObject) fyne.CanvasObject {
	env, more := q.Env, kit.Row()
	if report.AreOutbound(q.Suspicions) {
		consequence = env.Say(report.OutboundWait(q.Suspicions))
	}
	label := env.Say(report.Say("ui.preview.all_notes").Count(len(q.Notes)))
	if len(q.Reasons) > 1 {
		label = env.Say(report.Say("suspect.ui.all_reasons").Count(len(q.Reasons)))
	}
	if len(q.Reasons) > 1 || len(q.Notes) > 0 {
		more.Add(kit.Subtle(label, nil, func() { env.Show(label, kit.Column(list(q.Reasons), kit.Muted(env.Sentences(q.Notes)))) }))
	}
	foot := kit.Spread(more, answers...)
	body := kit.Stack(look.GapSmall, list(q.Reasons[:1]), kit.Spread(kit.Muted(consequence), q.remedies(foot)...), foot)
	icon := kit.Stack(0, kit.Icon(look.Warn, look.Warn.Icon(), 20))
	return kit.Rounded(look.Warn.Tint(), "", look.Radius-2, kit.Inset(12, 10, kit.Split(10, 20, icon, body)))
}

// remedies mend the cause, so the first takes the brightness from the answers.
func (q Question) remedies(answers fyne.CanvasObject) []fyne.CanvasObject {
	messages := make([]report.Message, len(q.Suspicions))
	for i, suspicion := range q.Suspicions {
		messages[i] = suspicion.Message
	}
	buttons := q.Env.Remedies(messages...)
	if len(buttons) > 0 {
		for _, answer := range kit.All[*widget.Button](answers) {
			if answer.Importance == widget.HighImportance {
				answer.Importance = widget.MediumImportance
			}
		}
		buttons[0].(*widget.Button).Importance = widget.HighImportance
	}
	return buttons
}

// IsRecoded says whether moving the keys is an answer.
func (q Question) IsRecoded() bool { return report.HasKind(q.Suspicions, report.Recoded) }

// ExpectAgain is the choice to mark the suspect fields as volatile. It is hidden when that would change nothing.
func (q Question) ExpectAgain() *widget.Check {
	check := &widget.Check{Text: q.Env.T("suspect.ui.expect")}
	check.Hidden = len(report.Recurring(q.Suspicions)) == 0
	return check
}

// AcceptButton asks once more, and then has the input run.
func (q Question) AcceptButton(run func(expectAgain bool)) fyne.CanvasObject {
	env, words := q.Env, q.yes()
	return kit.Button(env.T(words.button), theme.MediaPlayIcon(), func() {
		expect := q.ExpectAgain()
		env.Ask(env.T(words.title), kit.Column(list(q.Reasons), kit.Muted(env.T(words.hint)), expect),
			kit.Primary(env.T(words.confirm), nil, func() { run(expect.Checked) }))
	})
}

// SetAsideButton asks first, since a dropped call cannot be had back.
func (q Question) SetAsideButton(done func()) fyne.CanvasObject {
	env, words := q.Env, q.no()
	setAside := func(ctx context.Context, progress func(report.Progress)) ([]report.Message, error) {
		options := env.RunOptions(progress)
		options.Shown = q.Shown
		return env.App.Engine.SetAside(ctx, q.ID, options)
	}
	return kit.Button(env.T(words.button), theme.FolderIcon(), func() {
		env.Confirm(env.T(words.title), env.T(words.hint), env.T(words.confirm), func() {
			screen.Work(env, env.T("kind.set_aside"), setAside, func(notes []report.Message, err error) {
				if env.ShowError(err); err == nil {
					done()
					env.Toast(env.Sentences(notes))
				}
				env.Go.Refresh()
			})
		})
	})
}
