package suspect

import (
	"context"

	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
)

// ShowLearned lists the fields that Nesso has learned to be volatile, each with the way to forget it.
func ShowLearned(env *screen.Env, id string) {
	var wording report.Wording
	screen.Load(env, func(ctx context.Context) ([]string, error) {
		wording = env.Wording(env.App.Labels(ctx, id, env.Lang, app.LabelWait).Of)
		return env.App.Engine.Learned(ctx, id)
	}, func(fields []string, err error) {
		if err != nil {
			env.ShowError(err)
			return
		}
		all := kit.Column()
		if len(fields) == 0 {
			all.Add(kit.Body(env.T("suspect.nothing_learned")))
		}
		for _, field := range fields {
			sentence := kit.Body(wording.Say(report.Say("suspect.learned").With("field", field)))
			var forget *widget.Button
			forget = kit.Button(env.T("suspect.ui.forget"), nil, func() {
				env.Do(func(ctx context.Context) error { return env.App.Engine.ForgetLearned(ctx, id, field) }, func() {
					sentence.SetText(wording.Say(report.Say("suspect.forgotten").With("field", field)))
					forget.Disable()
				})
			})
			all.Add(kit.Spread(sentence, forget))
		}
		all.Add(kit.Muted(env.T("suspect.ui.learned_hint")))
		env.Show(env.T("suspect.ui.learned"), all)
	})
}
