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

// saveRecord sends a create or an update.
func (c *Client) saveRecord(ctx context.Context, req request, out any) error {
	if check, ok := ctx.Value(twinCheckKey{}).(func(bool) error); ok && req.method == http.MethodPost {
		req.beforeRepeat = func(error) error { return check(true) }
		if err := c.do(ctx, req, out); !errors.Is(err, report.Say("espo.refused_duplicate")) {
			return err
		}
		if err := check(false); err != nil {
			return err
		}
	}
	// An administrator can turn the check on for updates too.
	req.header.Set("X-Skip-Duplicate-Check", "true")
	return c.do(ctx, req, out)
}
