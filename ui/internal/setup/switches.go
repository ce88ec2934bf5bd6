package setup

import (
	"context"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
)

// switchesCard shows the four switches that start off, each with the way to change it.
func switchesCard(env *kit.Env, switches report.Switches) fyne.CanvasObject {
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
				return env.App.Set(ctx, "retry_queue", flagValue(!switches.RetryQueue))
			}, nil)
		}),
		perIntegration(), perIntegration(),
	}
	var rows []fyne.CanvasObject
	for i, state := range app.SwitchesInWords(switches) {
		chip := kit.Chip(kit.Quiet, nil, env.T("handover.switch.off"))
		if state.On {
			chip = kit.Chip(kit.Good, nil, env.T("handover.switch.on"))
		}
		words := kit.Stack(2, kit.Row(kit.Strong(env.Say(state.Name)).Unwrapped(), chip), kit.Muted(env.Say(state.Meaning)))
		rows = append(rows, kit.Spread(words, kit.Wide(170, actions[i])))
	}
	return kit.Card(env.T("handover.switch.title"), rows...)
}

func askSecretsPlace(env *kit.Env, current report.SecretPlace) {
	var hide func()
	choice := func(place report.SecretPlace, title, about string) fyne.CanvasObject {
		tile := kit.NewTile(kit.Inset(kit.Gap, 10, kit.Stack(2, kit.Strong(env.T(title)), kit.Caption(env.T(about)))), func() {
			hide()
			if place == report.ClearText && current != place {
				env.ConfirmDanger(env.T(title), env.T(about), env.T("form.switch.move_anyway"), func() { moveSecrets(env, place) })
			} else {
				moveSecrets(env, place)
			}
		})
		tile.Select(place == current)
		return tile
	}
	hide = env.Ask(env.T("form.switch.where"), kit.Stack(kit.GapSmall,
		choice(report.Keyring, "form.switch.keyring", "form.switch.keyring_about"),
		choice(report.Sealed, "form.switch.sealed", "form.switch.sealed_about"),
		choice(report.ClearText, "form.switch.clear", "form.switch.clear_about"))).Hide
}

func moveSecrets(env *kit.Env, to report.SecretPlace) {
	move := func(ctx context.Context, _ func(report.Progress)) (int, error) { return env.App.MoveSecrets(ctx, to) }
	kit.Work(env, env.T("form.switch.moving"), move, func(moved int, err error) {
		if env.ShowError(err); err == nil {
			env.Toast(env.Say(report.Say("form.switch.moved").Count(moved)))
		}
		env.Go.Refresh()
	})
}
