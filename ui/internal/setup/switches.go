package setup

import (
	"context"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// switchesCard shows the four switches that start off, each with the way to change it.
func switchesCard(env *screen.Env, switches report.Switches) fyne.CanvasObject {
	retry := "form.plan.turn_on"
	if switches.RetryQueue {
		retry = "form.plan.turn_off"
	}
	perIntegration := func() fyne.CanvasObject {
		return kit.Caption(env.T("form.switch.in_integration")).Centre()
	}
	actions := []fyne.CanvasObject{
		kit.Button(env.T("form.switch.move"), nil, func() { askSecretsPlace(env, switches.NewSecrets) }),
		kit.Button(env.T(retry), nil, func() {
			env.Do(func(ctx context.Context) error {
				return env.App.Engine.Set(ctx, "retry_queue", flagValue(!switches.RetryQueue))
			}, nil)
		}),
		perIntegration(), perIntegration(),
	}
	var rows []fyne.CanvasObject
	for i, state := range app.SwitchesInWords(switches) {
		words := kit.Stack(2, kit.Row(kit.Strong(env.Say(state.Name)).Unwrapped(), env.OnOff(state.On)), kit.Muted(env.Say(state.Meaning)))
		rows = append(rows, kit.Spread(words, kit.Wide(170, actions[i])))
	}
	return kit.Card(env.T("handover.switch.title"), rows...)
}

func askSecretsPlace(env *screen.Env, current report.SecretPlace) {
	answer := func(place report.SecretPlace, title, about string) form.Answer {
		return form.Answer{Title: env.T(title), About: env.T(about), Current: place == current, Chosen: func() {
			if place == report.ClearText && current != place {
				env.ConfirmDanger(env.T(title), env.T(about), env.T("form.switch.move_anyway"), func() { moveSecrets(env, place) })
			} else {
				moveSecrets(env, place)
			}
		}}
	}
	form.AskOne(env, env.T("form.switch.where"), "",
		answer(report.Keyring, "form.switch.keyring", "form.switch.keyring_about"),
		answer(report.Sealed, "form.switch.sealed", "form.switch.sealed_about"),
		answer(report.ClearText, "form.switch.clear", "form.switch.clear_about"))
}

func moveSecrets(env *screen.Env, to report.SecretPlace) {
	move := func(ctx context.Context, _ func(report.Progress)) (int, error) {
		return env.App.Engine.MoveSecrets(ctx, to)
	}
	screen.Work(env, env.T("form.switch.moving"), move, func(moved int, err error) {
		if env.ShowError(err); err == nil {
			env.Toast(env.Say(report.Say("form.switch.moved").Count(moved)))
		}
		env.Go.Refresh()
	})
}
