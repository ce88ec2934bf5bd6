package outbound

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// place is a folder or a table. Its reader may take a batch away at once, so the batch itself cannot tell a later
// run whether it arrived. The place keeps a trace of its own for that, under the delivery's token.
type place interface {
	batchSize() int
	// check says why a delivery would fail, and changes nothing.
	check(ctx context.Context) error
	// try is check for a person's test. It may write, but nothing that stays or that the reader sees.
	try(ctx context.Context) (report.Message, error)
	// stage puts a batch where the reader does not see it, and completes the delivery's note.
	stage(ctx context.Context, d *store.Delivery, batch []Item) error
	// publish hands it over, whole or not at all. After an error only outcome knows which.
	publish(ctx context.Context, d store.Delivery) error
	// await returns once a publish that was cut short can no longer succeed.
	await(ctx context.Context, d store.Delivery) error
	// outcome changes nothing. It is not known when someone has removed the trace.
	outcome(ctx context.Context, d store.Delivery) (arrived, known bool, err error)
	// clear removes what was staged, and the trace.
	clear(ctx context.Context, d store.Delivery) error
	close()
}

// openPlace contacts nothing. Tests replace it, to cut a delivery short at each step.
var openPlace = func(t Transfer) place {
	if t.Connection.Has(rule.Table) {
		return openTable(t)
	}
	return openFolder(t)
}

// errUnconfirmed is for a delivery of which only a person can find out whether it arrived.
var errUnconfirmed = report.Say("outbound.unconfirmed")

// handover delivers to a place so that a kill between any two steps neither loses nor doubles a record:
//
//  1. note the token, so that whatever is left behind is found
//  2. stage the batch
//  3. note that it may have arrived
//  4. publish it
//  5. in one transaction, move past its records and take back the note of step 3
//  6. clear the trace, and then the note
//
// Only between 3 and 5 is there a question, and all that while the trace answers it.
type handover struct {
	Transfer
	place
}

func newToken() string { return strings.ToLower(rand.Text()) }

func (h handover) deliver(ctx context.Context, d store.Delivery, batch []Item) (arrived bool, err error) {
	d.Token = newToken()
	if err := h.Memory.Note(&d); err != nil {
		return false, err
	}
	if err = h.stage(ctx, &d, batch); err == nil {
		err = h.maySend(ctx)
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	if err != nil {
		return false, cmp.Or(err, h.conclude(ctx, d, false))
	}
	d.MayHaveArrived = true
	if err := h.Memory.Note(&d); err != nil {
		return false, err
	}
	failure := h.publish(ctx, d)
	if failure == nil {
		return true, h.conclude(ctx, d, true)
	}
	if arrived, err = h.settle(ctx, d); arrived || errors.Is(err, errUnconfirmed) {
		return arrived, err
	}
	return false, failure
}

// settle sees a noted delivery to its end, and says whether it thereby found it to have arrived.
func (h handover) settle(ctx context.Context, d store.Delivery) (arrived bool, err error) {
	if d.MayHaveArrived {
		if err := h.await(ctx, d); err != nil {
			return false, err
		}
		if arrived, err = h.ask(ctx, d); err != nil {
			return false, err
		}
	}
	return arrived, h.conclude(ctx, d, arrived)
}

func (h handover) ask(ctx context.Context, d store.Delivery) (bool, error) {
	arrived, known, err := h.outcome(ctx, d)
	if err == nil && !known {
		err = errUnconfirmed
	}
	return arrived, err
}

// conclude stores an outcome before it clears the trace, which would otherwise tell the wrong one.
func (h handover) conclude(ctx context.Context, d store.Delivery, arrived bool) (err error) {
	if d.MayHaveArrived = false; arrived {
		err = h.Memory.Arrived(d)
	} else {
		err = h.Memory.Note(&d)
	}
	// A trace that stays does no harm, and the next run tries again.
	if err != nil || h.clear(ctx, d) != nil {
		return err
	}
	return h.Memory.Note(nil)
}

// withGrace lets a send in flight finish after a cancel, so that it need not be looked into or sent again.
func withGrace(parent context.Context) (context.Context, context.CancelFunc) {
	const grace = 3 * time.Second
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() { stop(); cancel() }
}

// destination says where a delivery went, to end a sentence.
func destination(d store.Delivery) report.Message {
	if d.File != "" {
		return report.Say("outbound.in_file").With("file", d.File).Because(d.To.DescribeTarget())
	}
	return report.Say("outbound.in_table").With("table", d.To.Table)
}
