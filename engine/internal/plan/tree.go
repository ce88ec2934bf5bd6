package plan

import (
	"slices"

	"nesso/engine/report"
)

var errCycle = report.Say("row.link_cycle")

// tree follows one link to a parent while a run writes it. The rows together make no cycle, but one that is rejected
// keeps its old parent. So they are written from the top down, and each is checked against what has really changed.
type tree struct {
	target int
	// before gives each record's parent as Espo had it, and moves the rows that change theirs. Both go by key or else id.
	before   map[string]string
	moves    map[string]*move
	describe func(why report.Message, cycle []string) *report.Message
}

type move struct {
	row *member
	to  string
}

// moveAbove gives the nearest move above a row's new parent, that parent included.
func (t *tree) moveAbove(key string) *move {
	if t.moves[key] == nil {
		return nil
	}
	seen := map[string]bool{"": true, key: true}
	for node := t.moves[key].to; !seen[node]; node = t.before[node] {
		if seen[node] = true; t.moves[node] != nil {
			return t.moves[node]
		}
	}
	return nil
}

// parentsOf gives the parents that a record may have when a row is written. It is not known yet whether a row of
// the same wave goes through.
func (t *tree) parentsOf(node string, row *member, lastWave bool) []string {
	switch m := t.moves[node]; {
	case m == nil:
	case slices.Contains(m.row.wrote, t.target):
		return []string{m.to}
	case lastWave || m.row.wave == row.wave:
		return []string{m.to, t.before[node]}
	}
	return []string{t.before[node]}
}

// cycleLeft says why a row cannot have its new parent, now that the rows above it have had their turn.
func (t *tree) cycleLeft(key string, lastWave bool) *report.Message {
	own := t.moves[key]
	if own == nil || slices.Contains(own.row.wrote, t.target) {
		return nil
	}
	path, seen := []string{key}, map[string]bool{"": true}
	var leadsBack func(node string) bool
	leadsBack = func(node string) bool {
		if node == key || seen[node] {
			return node == key
		}
		seen[node], path = true, append(path, node)
		if slices.ContainsFunc(t.parentsOf(node, own.row, lastWave), leadsBack) {
			return true
		}
		path = path[:len(path)-1]
		return false
	}
	// A row that names itself gets no parent.
	if own.to == key || !leadsBack(own.to) {
		return nil
	}
	for _, node := range path[1:] {
		if m := t.moves[node]; m != nil && m.row.wave < own.row.wave && !slices.Contains(m.row.wrote, t.target) {
			return t.describe(report.Say("row.link_cycle_left").Num("line", m.row.line), path)
		}
	}
	return t.describe(errCycle, path)
}
