package screen

import (
	"context"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

func (e *Env) moveKeys(id string) {
	e.Confirm(e.T("keys.move"), e.T("keys.move_ask"), e.T("keys.move"), func() {
		Work(e, e.T("keys.step_moving"), func(ctx context.Context, progress func(report.Progress)) (int, error) {
			return e.App.Engine.MoveKeys(ctx, id, e.RunOptions(progress))
		}, func(moved int, err error) {
			if e.ShowError(err); err == nil {
				e.Go.Preview(id, "")
				e.Toast(e.Say(report.Say("keys.moved").Count(moved)))
			}
		})
	})
}

// askAlias asks for the code that another stands for.
func (e *Env) askAlias(id, key string) {
	other := kit.Entry(e.T("alias.other"))
	yes := kit.Primary(e.T("alias.make"), nil, func() { e.MakeAlias(id, key, other.Text) })
	other.OnChanged = func(text string) { kit.EnableIf(text != "", yes) }
	yes.Disable()
	e.Ask(e.Say(report.Say("alias.title").With("key", key)), kit.Column(kit.Muted(e.T("alias.choose")), other), yes)
	e.Window.Canvas().Focus(other)
}

// MakeAlias makes a code an alias of another, or of a record's.
func (e *Env) MakeAlias(id, key, other string) {
	e.changeAlias(func(ctx context.Context) (report.Message, error) {
		return e.App.Engine.AddAlias(ctx, id, key, other, e.RunOptions(nil))
	})
}

// RemoveAlias takes that back.
func (e *Env) RemoveAlias(id, key string) {
	e.changeAlias(func(ctx context.Context) (report.Message, error) {
		return e.App.Engine.RemoveAlias(ctx, id, key, e.RunOptions(nil))
	})
}

func (e *Env) changeAlias(change func(context.Context) (report.Message, error)) {
	Work(e, e.T("step.connecting"), func(ctx context.Context, _ func(report.Progress)) (report.Message, error) { return change(ctx) },
		func(told report.Message, err error) {
			if e.ShowError(err); err == nil {
				e.Go.Refresh()
				e.Show(e.T("alias.kind"), kit.NewNotice(look.Good, e.Say(told), e.Remedies(told)...))
			}
		})
}
