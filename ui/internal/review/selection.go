package review

import (
	"slices"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
)

// selection is a table whose rows can be ticked. Pressing a row chooses it alone.
type selection[T any] struct {
	table *screen.Table
	key   func(T) string
	cells func(T) []kit.Cell
	// changed is told what is chosen, whenever that or the items change.
	changed func([]T)
	// first, if set, tells the item to choose in place of the top one.
	first func(T) bool

	items  []T
	ticked map[string]bool
}

func newSelection[T any](table *screen.Table, key func(T) string, cells func(T) []kit.Cell, changed func([]T)) *selection[T] {
	s := &selection[T]{table: table, key: key, cells: cells, changed: changed, ticked: map[string]bool{}}
	table.TickAll = func(on bool) {
		for _, item := range s.items {
			s.ticked[key(item)] = on
		}
		s.show()
	}
	return s
}

// set replaces the items, keeping what was ticked. When none of that is left, it chooses the first.
func (s *selection[T]) set(items []T) {
	if s.items = items; len(items) > 0 && len(s.chosen()) == 0 {
		at := 0
		if s.first != nil {
			at = max(0, slices.IndexFunc(items, s.first))
		}
		s.ticked = map[string]bool{s.key(items[at]): true}
	}
	s.show()
}

func (s *selection[T]) chosen() []T {
	return slices.DeleteFunc(slices.Clone(s.items), func(item T) bool { return !s.ticked[s.key(item)] })
}

func (s *selection[T]) show() {
	s.table.SetList(len(s.items), func(i int) kit.TableRow {
		key := s.key(s.items[i])
		return kit.TableRow{
			Cells: s.cells(s.items[i]), Ticked: s.ticked[key],
			Tapped: func() {
				s.ticked = map[string]bool{key: true}
				s.show()
			},
			OnTick: func(on bool) {
				s.ticked[key] = on
				s.show()
			},
		}
	})
	chosen := s.chosen()
	s.table.SetAllTicked(len(chosen) > 0 && len(chosen) == len(s.items))
	s.changed(chosen)
}
