package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Forget removes one key's values from the history, the journal, the rejects and the queues of every integration
// that goes by that key. It touches nothing in Espo, nor the files in elaborati.
func (e *Engine) Forget(ctx context.Context, id, key string) error {
	j, err := e.job(ctx, id)
	if err != nil {
		return err
	}
	prefix, identity := j.Integration.KeyPrefix(), key
	// An outbound run shows whole keys, and without key_of they are those of any integration.
	if in := j.Integration; in.Direction == rule.Outbound {
		owner, rest, whole := strings.Cut(key, ":")
		if whole && (in.KeyOf == "" || in.KeyOf == owner) {
			prefix, identity = owner+":", rest
		} else if in.KeyOf == "" {
			return report.Say("outbound.whole_key").With("key", key)
		}
	}
	if identity == "" {
		return report.Say("link.bad_key").With("key", key)
	}
	customer := store.Customer{Integrations: []string{strings.TrimSuffix(prefix, ":")}, Identity: identity, Key: prefix + identity}
	for _, in := range j.Setup.Integrations {
		if in.ID != id && in.KeyPrefix() != prefix {
			continue
		}
		unlock, err := e.data.Lock(in.ID)
		if err != nil {
			return err
		}
		defer unlock()
		customer.Integrations = append(customer.Integrations, in.ID)
	}
	if err := e.data.DB.Forget(ctx, customer); err != nil {
		return err
	}
	e.data.SweepScratch()
	// The rows of a suspect SELECT go whole, and the next run reads them afresh.
	for _, in := range j.Setup.Integrations {
		if slices.Contains(customer.Integrations, in.ID) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(e.data.Path, datadir.KeptRows, in.ID)))
		}
	}
	return errors.Join(err, e.data.DB.Scrub(ctx))
}
