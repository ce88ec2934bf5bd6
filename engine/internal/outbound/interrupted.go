package outbound

import (
	"context"
	"errors"

	"nesso/engine/internal/config"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// reopen gives the place that a noted delivery went to. moved is true when the connection now leads elsewhere.
func (r *run) reopen(d store.Delivery) (h handover, moved bool, err error) {
	t, now := r.transfer, r.conn.Connection
	moved = now.Place() != d.To.Place() || now.Table != d.To.Table || !config.SamePlace(now, d.To)
	if t.Secret = ""; config.SamePlace(now, d.To) {
		t.Secret, err = r.job.Setup.ConnectionSecret(r.conn)
	}
	if moved {
		t.Connection = d.To
	}
	return handover{t, openPlace(t)}, moved, err
}

// lookInto asks about a delivery's place. One that is no longer in use may never answer again, so then a person is asked.
func (r *run) lookInto(ctx context.Context, d store.Delivery, ask func(handover) (bool, error)) (bool, error) {
	h, moved, err := r.reopen(d)
	defer h.close()
	if err != nil {
		return false, err
	}
	arrived, err := ask(h)
	if err != nil && moved && !arrived && d.MayHaveArrived && ctx.Err() == nil {
		err = errUnconfirmed
	}
	return arrived, err
}

// settle sees to its end the delivery that an earlier run left open. After a person's yes, one of which nothing
// tells is taken for lost.
func (r *run) settle(ctx context.Context) error {
	j, d := r.job, r.job.Scope.State.Delivery
	if d == nil {
		return nil
	}
	arrived, err := r.lookInto(ctx, *d, func(h handover) (bool, error) { return h.settle(ctx, *d) })
	switch {
	case errors.Is(err, errUnconfirmed) && j.Options.Accept && r.shown.ID() == deliveryQuestion(*d).ID():
		j.Options.Accept = false
		j.Note(report.Say("outbound.taken_for_lost").Count(d.Count))
		return r.answerAboutDelivery(ctx, *d, false)
	case arrived:
		j.Note(report.Say("outbound.had_arrived").Count(d.Count))
	}
	return err
}

// foreseeSettling gives the open delivery if a run would find that it has arrived. It changes nothing.
func (r *run) foreseeSettling(ctx context.Context) (*store.Delivery, error) {
	d := r.job.Scope.State.Delivery
	if d == nil || !d.MayHaveArrived {
		return nil, nil
	}
	if arrived, err := r.lookInto(ctx, *d, func(h handover) (bool, error) { return h.ask(ctx, *d) }); !arrived || err != nil {
		return nil, err
	}
	return d, nil
}

func deliveryQuestion(d store.Delivery) *store.Suspect {
	said := report.Say("outbound.unconfirmed_batch").Count(d.Count).Because(destination(d))
	return &store.Suspect{Reading: d.Token, Suspicions: []report.Suspicion{
		{Kind: report.Unconfirmed, Count: d.Count, Of: d.Count, Message: said, Outbound: true},
	}}
}

func (r *run) askAboutDelivery(ctx context.Context) error {
	return r.ask(ctx, deliveryQuestion(*r.job.Scope.State.Delivery))
}

func (r *run) answerAboutDelivery(ctx context.Context, d store.Delivery, arrived bool) (err error) {
	if d.MayHaveArrived = false; arrived {
		err = memory{ctx, r}.Arrived(d)
	} else {
		err = memory{ctx, r}.Note(&d)
	}
	if err != nil {
		return err
	}
	r.shown = nil
	return r.locked.DropSuspect(ctx)
}
