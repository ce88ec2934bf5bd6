package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Family knows how the rows of one run link to each other, as companies do to their parent. It puts them in waves,
// so that a row is decided and written after the rows whose records it needs. The nil Family knows of no row.
type Family struct {
	planner *Planner
	// members follow the run's rows.
	members    []*member
	byIdentity map[string]*member
	byName     map[string][]*member
	cycles     map[linkOf]*report.Message
	// trees go by the target of a link to a parent.
	trees map[int]*tree
	// waiting are the rows that went through without some links, and lastWave is true once they have come back.
	waiting  []Row
	lastWave bool
}

type linkOf struct {
	identity string
	target   int
}

type member struct {
	identity, name string
	line           int
	cells          []linkCell
	// wave counts from 1, and is 0 until it is known.
	wave    int
	visited bool
	// recordID is empty until the row has gone through.
	recordID string
	// wrote lists the links to a parent that the row has changed, by target.
	wrote []int
}

// linkCell is what a row says in a link to its own entity.
type linkCell struct {
	target        int
	text, earlier string
	// decides is false where the record keeps the link that it has, whatever the cell says.
	decides bool
	// onlyFills is true where it decides only for a record that has no link yet.
	onlyFills bool
}

// Ancestor is a record on the way up from one that a row names.
type Ancestor struct {
	report.Record
	ParentID string
}

// NewFamily gives nil for a mapping with no link to its own entity. The planner's survey must have been taken.
func NewFamily(p *Planner) *Family {
	if !slices.ContainsFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.Link != nil && t.Link.Own }) {
		return nil
	}
	return &Family{planner: p, byIdentity: map[string]*member{}, byName: map[string][]*member{}, cycles: map[linkOf]*report.Message{}, trees: map[int]*tree{}}
}

// Add takes the run's next row.
func (f *Family) Add(row Row) {
	mapping := f.planner.Mapping
	m := &member{identity: row.Identity, line: row.Line}
	if f.members = append(f.members, m); row.Problem == nil || f.byIdentity[m.identity] == nil {
		f.byIdentity[m.identity] = m
	}
	if row.Problem != nil {
		return
	}
	m.name = f.planner.nameIn(func(target int) convert.Value {
		input, _ := mapping.ConvertOne(target, row.Cells) // the planner rejects what does not convert
		return input.Value
	})
	f.byName[NameKey(m.name)] = append(f.byName[NameKey(m.name)], m)
	// A row that is going to be rejected leaves its record's link as it is, and that may close a cycle.
	var problems []convert.Problem
	if row.Known && !row.AsBefore {
		_, _, problems = mapping.Convert(row.Cells)
	}
	rejected := slices.ContainsFunc(problems, func(problem convert.Problem) bool { return !problem.Skipped })
	for i, target := range mapping.Targets {
		if target.Link == nil || !target.Link.Own || !row.Looks(mapping, i) {
			continue
		}
		if input, err := mapping.ConvertOne(i, row.Cells); err == nil && !input.Absent && !input.Found {
			decides := !rejected && (row.Doubts == 0 || row.wentWithout(mapping, i))
			m.cells = append(m.cells, linkCell{i, string(input.Value), target.EarlierCode(row.Cells), decides, target.Owner == rule.OwnerEspo && row.Known})
		}
	}
}

func (f *Family) answering(link *convert.Link, text string) []*member {
	switch {
	case f == nil:
	case link.KeyPrefix == "":
		return f.byName[NameKey(text)]
	case f.hasCode(text) && !f.planner.Borrowed:
		return []*member{f.byIdentity[text]}
	}
	return nil
}

func (f *Family) hasCode(text string) bool { return f != nil && f.byIdentity[text] != nil }

func (f *Family) precedes(m *member, identity string) bool {
	return f.lastWave || m.wave < f.byIdentity[identity].wave
}

func (f *Family) cycleOf(identity string, target int) *report.Message {
	if f == nil {
		return nil
	}
	if why := f.cycles[linkOf{identity, target}]; why != nil || f.trees[target] == nil {
		return why
	}
	return f.trees[target].cycleLeft(f.planner.Prefix+identity, f.lastWave)
}

func (f *Family) namedIn(cell linkCell) []named {
	if cell.text == "" {
		return nil
	}
	return f.planner.namedIn(&f.planner.Mapping.Targets[cell.target], cell.text, cell.earlier)
}

// FindCycles notes the rows that would make a record its own ancestor by one link. above holds, by id, the
// records that the rows name and all those above them in Espo. lineOf gives 0 for a code that is on no line.
func (f *Family) FindCycles(target int, above map[string]Ancestor, lineOf func(identity string) int) {
	prefix := f.planner.Prefix
	// A record goes by its key, as a row does, or else by its id.
	node := func(r report.Record) string {
		if strings.HasPrefix(r.Key, prefix) {
			return r.Key
		}
		return r.ID
	}
	parent, decided := map[string]string{}, map[string]*member{}
	for _, a := range above {
		parent[node(a.Record)] = node(above[a.ParentID].Record)
	}
	t := &tree{target: target, before: maps.Clone(parent), moves: map[string]*move{}}
	t.describe = func(why report.Message, cycle []string) *report.Message {
		return new(describeCycle(why, cycle, prefix, above, lineOf))
	}
	for _, m := range f.members {
		for _, cell := range m.cells {
			if key := prefix + m.identity; cell.target == target && cell.decides && (!cell.onlyFills || parent[key] == "") {
				if to, found := f.parentIn(cell, node); found {
					parent[key], decided[key] = to, m
				}
			}
		}
	}
	for _, cycle := range cyclesIn(parent) {
		why := t.describe(errCycle, cycle)
		for _, key := range cycle {
			if decided[key] != nil {
				f.cycles[linkOf{decided[key].identity, target}], parent[key] = why, t.before[key]
			}
		}
	}
	for key, m := range decided {
		if parent[key] != t.before[key] {
			t.moves[key] = &move{row: m, to: parent[key]}
		}
	}
	f.trees[target] = t
}

func (f *Family) parentIn(cell linkCell, node func(report.Record) string) (to string, found bool) {
	switch all := f.namedIn(cell); {
	case len(all) == 0:
		return "", true
	case len(all[0].records) == 1:
		return node(all[0].records[0]), true
	case len(all[0].rows) == 1:
		return f.planner.Prefix + all[0].rows[0].identity, true
	}
	return "", false
}

// cyclesIn leaves out the nodes that are their own parent.
func cyclesIn(parent map[string]string) (cycles [][]string) {
	seen := map[string]bool{"": true}
	for _, node := range slices.Sorted(maps.Keys(parent)) {
		var path []string
		for ; !seen[node]; node = parent[node] {
			seen[node], path = true, append(path, node)
		}
		if start := slices.Index(path, node); start >= 0 && len(path)-start > 1 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}

func describeCycle(why report.Message, cycle []string, prefix string, above map[string]Ancestor, lineOf func(string) int) report.Message {
	const mostNamed = 10
	var codes, lines []string
	for _, node := range cycle[:min(mostNamed, len(cycle))] {
		code, keyed := strings.CutPrefix(node, prefix)
		if !keyed {
			code = above[node].Name
		} else if line := lineOf(code); line > 0 {
			lines = append(lines, strconv.Itoa(line))
		}
		codes = append(codes, code)
	}
	if len(cycle) > mostNamed {
		codes, lines = append(codes, "…"), append(lines, "…")
	}
	return why.With("cycle", strings.Join(append(codes, codes[0]), " → ")).With("lines", strings.Join(lines, ", "))
}

// Waves gives the rows' places, wave by wave, or nil when no row waits for another. It comes after FindCycles.
func (f *Family) Waves() (waves [][]int) {
	for i, m := range f.members {
		for f.place(m); len(waves) < m.wave; {
			waves = append(waves, nil)
		}
		waves[m.wave-1] = append(waves[m.wave-1], i)
	}
	if len(waves) < 2 {
		return nil
	}
	return waves
}

// place puts a row after those that it waits for. Links to many may go round, and then the row that closes
// the circle goes first, and again in the last wave.
func (f *Family) place(m *member) {
	if m.visited {
		return
	}
	m.visited = true
	latest := 0
	for _, cell := range m.cells {
		for _, other := range f.awaited(m, cell) {
			f.place(other)
			latest = max(latest, other.wave)
		}
	}
	m.wave = latest + 1
}

// awaited gives the rows whose records a cell needs, and the one whose new parent may be all that keeps it from a cycle.
func (f *Family) awaited(m *member, cell linkCell) (rows []*member) {
	if f.cycles[linkOf{m.identity, cell.target}] != nil {
		return nil
	}
	for _, n := range f.namedIn(cell) {
		if len(n.rows) == 1 {
			rows = append(rows, n.rows[0])
		}
	}
	if t := f.trees[cell.target]; t != nil {
		if above := t.moveAbove(f.planner.Prefix + m.identity); above != nil {
			rows = append(rows, above.row)
		}
	}
	return rows
}

// LastWave gives the rows that still lack some links, once every row has had its turn.
func (f *Family) LastWave() []Row {
	if f == nil {
		return nil
	}
	f.lastWave = true
	return f.waiting
}

// again gives a decision's row for the last wave, which must not take its bad cells for new ones.
func again(d *Decision) Row {
	row := d.Row
	row.Again, row.Listed = true, map[string]string{}
	maps.Copy(row.Listed, d.Row.Listed)
	for _, cell := range d.CellRejects {
		row.Listed[cell.Field] = cell.Text
	}
	return row
}

// Foresee takes decisions that have not been carried out, and makes up an id for each new record.
func (f *Family) Foresee(decisions []Decision) { f.note(decisions, "new:") }

// Forget drops what was foreseen, so that no write can carry a made-up id.
func (f *Family) Forget() {
	if f != nil {
		f.waiting, f.lastWave = nil, false
		for _, m := range f.members {
			m.recordID, m.wrote = "", nil
		}
	}
}

// Learn takes decisions that have been carried out.
func (f *Family) Learn(decisions []Decision) { f.note(decisions, "") }

func (f *Family) note(decisions []Decision, madeUp string) {
	if f == nil {
		return
	}
	for i := range decisions {
		d := &decisions[i]
		if m := f.byIdentity[d.Row.Identity]; d.Reject == nil {
			if m.recordID = d.RecordID; m.recordID == "" && madeUp != "" {
				m.recordID = madeUp + strconv.Itoa(m.line) + ":" + strconv.Itoa(d.Row.Part)
			}
			if len(d.Later) > 0 {
				f.waiting = append(f.waiting, again(d))
			}
			for _, change := range d.Changes {
				if target := f.planner.target(change.Field); f.trees[target] != nil {
					m.wrote = append(m.wrote, target)
				}
			}
		}
	}
}
