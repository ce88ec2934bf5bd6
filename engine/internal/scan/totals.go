package scan

import (
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// groups are the identities of the part that is being read, under a mapping with totals.
type groups struct {
	inOrder []*group
	byKey   map[int32]*group
	// lines go by identity. current are those of the row that is being read, and isSubtotal is true if it sums them up.
	lines      map[string]*codeLines
	current    *codeLines
	isSubtotal bool
	// widened is room for one row's cells, with an Absent one for each total.
	widened []source.Cell
}

type group struct {
	key int32
	// row is the first of its rows or, once it has a problem, the one that has it.
	row    plan.Row
	totals *convert.Group
	// lines are those of each of its codes: its own and its aliases.
	lines []*codeLines
	// sent holds, by column, the cells that a correction has stood in for.
	sent map[int]source.Cell
	// vouched is true once a row has shown that the identity is a real one.
	vouched bool
}

// widen makes a source's row follow the mapping's columns.
func (g *groups) widen(cells []source.Cell, columns int) []source.Cell {
	g.widened = append(g.widened[:0], cells...)
	for len(g.widened) < columns {
		g.widened = append(g.widened, source.Cell{Kind: source.Absent})
	}
	return g.widened
}

// lookForSubtotal comes before the filter. A row with too many or too few cells has none that can be compared.
func (x *Index) lookForSubtotal(row source.Row) {
	g := x.groups
	if g.current, g.isSubtotal = nil, false; row.Flaw != nil {
		return
	}
	identity := plan.Identity(row.Cells[:x.identityColumns()])
	if g.current = g.lines[identity]; g.current == nil {
		g.current = &codeLines{code: row.Cells[0].Text, decimalMark: x.options.Mapping.DecimalMark()}
		g.lines[identity] = g.current
	}
	g.isSubtotal = g.current.add(row)
}

var errSubtotal = report.Say("row.looks_like_subtotal")

// gather adds a row to the totals of its identity. untrusted is true when it may belong to another,
// and alias when it came under another code.
func (x *Index) gather(part *Part, key int32, from source.Row, row plan.Row, untrusted, alias bool) {
	g := x.groups.byKey[key]
	if g == nil {
		if x.options.Limit > 0 && len(x.groups.inOrder) == x.options.Limit {
			return
		}
		g = &group{key: key, row: kept(row), totals: x.options.Mapping.NewGroup(), vouched: x.keys[key].known}
		g.row.Problem = nil
		x.groups.byKey[key], x.groups.inOrder = g, append(x.groups.inOrder, g)
	}
	if lines := x.groups.current; lines != nil && lines.firstLine == row.Line {
		g.lines = append(g.lines, lines)
	}
	part.Untrusted = part.Untrusted || untrusted
	g.vouched = g.vouched || !untrusted || x.leadsItsRow(from) && x.whyUntrusted(row) == nil
	if g.row.Problem != nil {
		return
	}
	if x.groups.isSubtotal || from.Role != source.Record && !x.leadsItsRow(from) {
		row.Problem = new(errSubtotal)
	}
	if row.Problem == nil {
		add := g.totals.Add
		if alias {
			add = g.totals.AddOfAlias
		}
		if err := add(x.corrected(g, row), row.Line); err != nil {
			row.Problem = new(report.Explain(err))
		}
	}
	if row.Problem != nil {
		g.row, g.totals = kept(row), nil
	}
}

func kept(row plan.Row) plan.Row {
	row.Cells, row.All = slices.Clone(row.Cells), slices.Clone(row.All)
	return row
}

// leadsItsRow says whether the identity is the row's first cell that is not empty. Nothing can have shifted it then.
func (x *Index) leadsItsRow(row source.Row) bool {
	first := slices.IndexFunc(row.All, func(text string) bool { return strings.TrimSpace(text) != "" })
	return first >= 0 && strings.TrimSpace(row.All[first]) == strings.TrimSpace(row.Cells[0].Text)
}

// corrected applies a key's corrections to each of its rows that has the text which they stand in for.
func (x *Index) corrected(g *group, row plan.Row) []source.Cell {
	cells, corrected := x.options.Corrections[row.Identity].Apply(x.options.Columns, row.Cells)
	for column := 0; corrected && column < len(cells); column++ {
		if cells[column] != row.Cells[column] {
			if g.sent == nil {
				g.sent = map[int]source.Cell{}
			}
			g.sent[column] = row.Cells[column]
		}
	}
	return cells
}

// sightGroups comes at the end of a part, and makes each of its identities one row.
func (x *Index) sightGroups(part *Part) error {
	gathered := x.groups.inOrder
	x.groups.inOrder, x.groups.byKey = nil, map[int32]*group{}
	clear(x.groups.lines)
	for i, g := range gathered {
		gathered[i] = nil
		if !g.vouched {
			part.fault(g.row.Line, report.Say("row.total_of_nobody").Num("line", g.row.Line).Because(*g.row.Problem))
			continue
		}
		if g.row.Problem == nil && slices.ContainsFunc(g.lines, (*codeLines).startsWithSubtotal) {
			g.row.Problem = new(errSubtotal)
		} else if g.row.Problem == nil {
			g.row.Problem = x.inTwoLists(g.key)
		}
		if g.row.Problem == nil {
			g.row.Cells = g.totals.Cells(x.identityColumns())
			// As in any other row, a correction lasts while its text is among the cells that were sent.
			for column, cell := range g.sent {
				g.row.Cells[column] = cell
			}
		}
		if err := x.sight(g.key, g.row); err != nil {
			return err
		}
	}
	return nil
}
