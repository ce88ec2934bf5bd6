package espo

import (
	"context"
	"errors"
	"net/http"

	"nesso/engine/report"
)

type twinCheckKey struct{}

// WithTwinCheck makes a create go through Espo's check for duplicates, which is the only guard that Espo has
// against two creates of one record. When that finds a like record, and when a create has to be sent again, the
// client calls check. An error from it is returned unchanged; with none, the record is created.
func WithTwinCheck(ctx context.Context, check func(mayHaveLanded bool) error) context.Context {
	return context.WithValue(ctx, twinCheckKey{}, check)
}

func twinCheck(ctx context.Context, req request) func(mayHaveLanded bool) error {
	check, _ := ctx.Value(twinCheckKey{}).(func(bool) error)
	if !req.record || req.method != http.MethodPost {
		return nil
	}
	return check
}

// saveRecord sends a create or an update.
func (c *Client) saveRecord(ctx context.Context, req request, out any) error {
	check := twinCheck(ctx, req)
	if check != nil {
		if err := c.do(ctx, req, out); !errors.Is(err, report.Say("espo.refused_duplicate")) {
			return unsureIfBusy(err)
		}
		if err := check(false); err != nil {
			return err
		}
	}
	// An administrator can turn the check on for updates too.
	req.header.Set("X-Skip-Duplicate-Check", "true")
	if check != nil {
		return unsureIfBusy(c.do(ctx, req, out))
	}
	return c.do(ctx, req, out)
}

// unsureIfBusy allows for a proxy that answers 429 to a request which it has passed on.
func unsureIfBusy(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status == http.StatusTooManyRequests {
		failure.Unsure = true
	}
	return err
}
