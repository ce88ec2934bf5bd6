package outbound_test

import (
	"errors"
	"testing"

	"nesso/engine/internal/outbound"
	"nesso/engine/rule"
)

func TestEveryKindThatSendsHasATarget(t *testing.T) {
	for _, kind := range rule.Kinds(rule.IsSource | rule.IsTarget) {
		same(t, string(kind), outbound.CanOpen(kind), kind.Can(rule.IsTarget))
	}
}

func TestTheCursorMovesOnlyPastAWholeBatch(t *testing.T) {
	for size, want := range map[int][]int{0: {3}, 2: {2, 1}} {
		f := practiceFixture(t, "A", "B", "C")
		var delivered []int
		failure := errors.New("disk full")
		f.transfer.Connection.Kind = outbound.BatchKind(t, size, func(batch []outbound.Item) error {
			if failure == nil {
				delivered = append(delivered, len(batch))
			}
			return failure
		})
		same(t, "the target's error", errors.Is(f.run(), failure), true)
		same(t, "cursor after a failure", f.transfer.Cursor, "")
		same(t, "counted after a failure", len(f.seen), 0)

		failure = nil
		check(t, f.run())
		check(t, f.run())
		same(t, "batches of two more runs", delivered, want)
		same(t, "counted", len(f.seen), 3)
	}
}
