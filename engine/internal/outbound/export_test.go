package outbound

import (
	"context"

	"nesso/engine/internal/store"
)

var IsPage = isPage

// Run delivers the records changed since the cursor, with no data folder behind it.
func Run(ctx context.Context, transfer Transfer) error { return transfer.send(ctx, transfer.pull) }

// watched is a place that tells of each moment before and after it changes anything.
type watched struct {
	place
	at func(moment string) error
}

// Watch has every delivery call at, until the returned function is called. An error of at is that step's own.
func Watch(at func(moment string) error) (end func()) {
	usual := openPlace
	openPlace = func(t Transfer) place { return watched{usual(t), at} }
	return func() { openPlace = usual }
}

func (w watched) step(name string, do func() error) error {
	if err := w.at("before " + name); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	return w.at("after " + name)
}

func (w watched) stage(ctx context.Context, d *store.Delivery, batch []Item) error {
	return w.step("stage", func() error { return w.place.stage(ctx, d, batch) })
}

func (w watched) publish(ctx context.Context, d store.Delivery) error {
	return w.step("publish", func() error { return w.place.publish(ctx, d) })
}

func (w watched) await(ctx context.Context, d store.Delivery) error {
	return w.step("await", func() error { return w.place.await(ctx, d) })
}

func (w watched) clear(ctx context.Context, d store.Delivery) error {
	return w.step("clear", func() error { return w.place.clear(ctx, d) })
}
