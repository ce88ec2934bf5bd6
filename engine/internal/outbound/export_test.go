package outbound

import (
	"context"
	"testing"

	"nesso/engine/rule"
)

type batchTarget struct {
	size int
	take func([]Item) error
}

func (b batchTarget) batchSize() int                                { return b.size }
func (b batchTarget) deliver(_ context.Context, batch []Item) error { return b.take(batch) }
func (batchTarget) close()                                          {}

// BatchKind adds a kind of target that hands its batches to take, until the test ends.
func BatchKind(t *testing.T, size int, take func([]Item) error) rule.Kind {
	const kind = "batches"
	targets[kind] = func(Transfer) (target, error) { return batchTarget{size, take}, nil }
	t.Cleanup(func() { delete(targets, kind) })
	return kind
}

// CanOpen says whether a kind has a target.
func CanOpen(kind rule.Kind) bool { return targets[kind] != nil }

var IsPage = isPage
