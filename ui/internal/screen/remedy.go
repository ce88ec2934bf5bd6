package screen

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

type remedyButton struct {
	label string
	press func(e *Env, args []string)
}

// remedyButtons has the label of each remedy's button, and what pressing it does. It is a function because a
// press may end in an error with a remedy of its own.
func remedyButtons() map[report.RemedyKind]remedyButton {
	return map[report.RemedyKind]remedyButton{
		report.PrepareEspo:     {"form.record.prepare", func(e *Env, _ []string) { e.Go.ConnectEspo() }},
		report.PrepareEntity:   {"form.record.prepare", func(e *Env, args []string) { e.Go.PrepareEspo(args[0], false) }},
		report.AllowBulk:       {"form.record.prepare", func(e *Env, _ []string) { e.Go.PrepareEspo("", true) }},
		report.ListCloses:      {"ui.home.review", func(e *Env, args []string) { e.Go.ReviewOf(args[0]) }},
		report.SetSecret:       {"ui.remedy.set_secret", func(e *Env, args []string) { e.Go.EditConnection(args[0]) }},
		report.TrustServer:     {"ui.remedy.trust_server", func(e *Env, args []string) { e.Go.EditConnection(args[0]) }},
		report.RunFile:         {"ui.remedy.preview_file", func(e *Env, args []string) { e.Go.Preview(args[1], args[0]) }},
		report.RunFirst:        {"shared.preview_first", func(e *Env, args []string) { e.Go.Preview(args[0], "") }},
		report.RunCheck:        {"kind.check", func(e *Env, args []string) { e.Go.Check(args[0], "") }},
		report.GiveUpFile:      {"ui.remedy.give_up", func(e *Env, args []string) { e.giveUpFile(args[0]) }},
		report.ConnectEspo:     {"form.connect", func(e *Env, _ []string) { e.Go.ConnectEspo() }},
		report.SetCertificates: {"ui.nav.settings", func(e *Env, _ []string) { e.Go.Settings() }},
		report.SetSetting:      {"ui.nav.settings", func(e *Env, _ []string) { e.Go.Settings() }},
		report.TakeOver:        {"drift.take_over", func(e *Env, args []string) { e.takeOver(args[0]) }},
		report.CreateAgain:     {"drift.create_again", func(e *Env, args []string) { e.CreateAgain(args[0]) }},
		report.MoveKeys:        {"keys.move", func(e *Env, args []string) { e.moveKeys(args[0]) }},
		report.MakeAlias:       {"alias.make", func(e *Env, args []string) { e.MakeAlias(args[0], args[1], args[2]) }},
		report.AskAlias:        {"alias.button", func(e *Env, args []string) { e.askAlias(args[0], args[1]) }},
		report.UsePractice:     {"ui.welcome.practice", func(e *Env, _ []string) { e.Go.UsePractice(true) }},
		report.SeparateTrial:   {"ui.welcome.practice", func(e *Env, _ []string) { e.Go.UsePractice(true) }},
		report.ResetPractice:   {"ui.practice.reset", func(e *Env, _ []string) { e.Go.ResetPractice() }},
		report.StartTrial:      {"ui.remedy.trial", func(e *Env, _ []string) { e.Go.Trial() }},
		report.ResetTrial:      {"ui.remedy.trial", func(e *Env, _ []string) { e.Go.Trial() }},
		report.CheckSource:     {"mend.check_source", func(e *Env, args []string) { e.Go.EditConnection(args[0]) }},
	}
}

// giveUpFile asks first, since nothing reminds anyone of those rows afterwards.
func (e *Env) giveUpFile(id string) {
	e.Confirm(e.T("ui.remedy.give_up"), e.T("ui.remedy.give_up_ask"), e.T("ui.remedy.give_up"), func() {
		var notes []report.Message
		e.Do(func(ctx context.Context) (err error) {
			notes, err = e.App.Engine.GiveUpLostFiles(ctx, id, e.RunOptions(nil))
			return err
		}, func() {
			if e.Go.Home(); len(notes) > 0 {
				e.Toast(e.Sentences(notes))
			}
		})
	})
}

// mostRemedies is how many buttons fit beside a sentence.
const mostRemedies = 3

// Remedies gives a button for each of the first remedies that some messages offer.
func (e *Env) Remedies(messages ...report.Message) []fyne.CanvasObject {
	var buttons []fyne.CanvasObject
	for _, remedy := range report.Remedies(messages...) {
		if button := e.RemedyButton(remedy); button != nil && len(buttons) < mostRemedies {
			buttons = append(buttons, button)
		}
	}
	return buttons
}

// RemedyButton gives nil for a remedy that has no button here.
func (e *Env) RemedyButton(remedy report.Remedy) *widget.Button {
	plain, known := remedyButtons()[remedy.Kind]
	label, press := e.T(plain.label), func() { plain.press(e, remedy.Args) }
	if remedy.IsMend() {
		known, label, press = true, e.MendLabel(remedy), func() { e.askToMend(remedy) }
	}
	if !known || slices.Contains(e.OwnRemedies, remedy.Kind) {
		return nil
	}
	return kit.Button(label, nil, func() {
		// The button may stand in a dialog, which would cover the screen that it leads to.
		for _, dialog := range slices.Backward(slices.Clone(e.Window.Canvas().Overlays().List())) {
			dialog.Hide()
		}
		press()
	})
}

// ErrorNotice tells of an error, with its remedy and any other buttons.
func (e *Env) ErrorNotice(err error, actions ...fyne.CanvasObject) *kit.Notice {
	return kit.NewNotice(look.Bad, e.Explain(err), append(e.Remedies(report.Explain(err)), actions...)...)
}

// ShowErrorIn shows an error and its remedy in a notice, or hides the notice when there is none, or only a Cancel.
func (e *Env) ShowErrorIn(n *kit.Notice, err error) {
	if err == nil || Cancelled(err) {
		n.Set(look.Bad, "")
		return
	}
	n.Set(look.Bad, e.Explain(err), e.Remedies(report.Explain(err))...)
}
