package screen

import (
	"context"

	"nesso/engine/report"
)

// CreateAgain asks, and then runs an integration so that it creates the records that are gone from Espo.
func (e *Env) CreateAgain(id string) {
	e.Confirm(e.T("drift.create_again"), e.T("drift.create_again_ask"), e.T("drift.create_again"), func() {
		var records report.BroughtBack
		e.Do(func(ctx context.Context) (err error) {
			records, err = e.App.Engine.CreateAgain(ctx, id)
			return err
		}, func() {
			if records.ToCreate == 0 {
				e.Toast(e.Say(records.Sentence()))
				return
			}
			e.Go.Run(id)
		})
	})
}

// takeOver asks, and then previews what the integration's next run would do here.
func (e *Env) takeOver(id string) {
	e.Confirm(e.T("drift.take_over"), e.T("drift.take_over_ask"), e.T("drift.take_over"), func() {
		Work(e, e.T("step.connecting"), func(ctx context.Context, _ func(report.Progress)) (bool, error) {
			return e.App.Engine.TakeOver(ctx, id)
		}, func(_ bool, err error) {
			if e.ShowError(err); err == nil {
				e.Go.Preview(id, "")
			}
		})
	})
}
