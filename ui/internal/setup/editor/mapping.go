package editor

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// grid is the mapping step of an inbound integration: a line for each mapping row.
type grid struct {
	*editor
	list   *widget.List
	search *widget.Entry
	empty  *kit.Text
	// shown holds the indexes of the rows that pass the search.
	shown []int
	// tried is what Espo would get from each row, and faults why a row cannot be saved.
	tried  map[rule.MappingRow]outcome
	faults map[int]string
	tries  int
}

// outcome is a row's value for the first sample, or why it would be rejected.
type outcome struct {
	value string
	err   error
}

func (e *editor) mappingStep() fyne.CanvasObject {
	if e.outbound() {
		return e.outboundStep()
	}
	env := e.env
	g := &grid{editor: e, empty: kit.Muted("").Centre()}
	g.search = env.Search(env.T("form.map.search"), g.filter)
	g.list = widget.NewList(func() int { return len(g.shown) }, func() fyne.CanvasObject { return newLine(g) },
		func(i widget.ListItemID, o fyne.CanvasObject) { o.(*line).show(g.shown[i]) })
	g.list.OnSelected = func(i widget.ListItemID) {
		g.list.UnselectAll()
		e.editRow(g.shown[i], e.in.Mapping[g.shown[i]])
	}
	warnings, recheck := e.warnings()
	try, count := env.Debounce(g.try), kit.Caption("").OneLine()
	e.onChange = func() {
		said := report.Say("form.map.count")
		count.SetText(env.Say(said.Num("mapped", len(mapped(e.in.Mapping))).Num("total", len(e.in.Mapping))))
		g.findFaults()
		g.filter()
		try()
		recheck()
	}
	title := func(code string) fyne.CanvasObject { return kit.Caption(env.T(code)).Bold().OneLine() }
	head := kit.Inset(0, look.GapTiny, lineUp(g.search, title("form.map.field"), title("form.map.transform"),
		title("form.map.owner"), title("form.map.required_short"), title("form.map.result")))
	table := kit.Sheet(kit.Inset(1, 3, kit.Frame(0, g.list, head, kit.Line(), kit.Inset(look.Margin, 0, g.empty), g.list)))
	return kit.Inset(look.Margin, 0, kit.Frame(look.GapSmall, table, e.espoNotice(), e.tools(), warnings, table, kit.Stack(0, count, kit.Tall(look.GapSmall, kit.Stack(0)))))
}

// lineUp gives the grid's head and its lines the same columns.
func lineUp(column, field, transform, owner, required, result fyne.CanvasObject) fyne.CanvasObject {
	choices := kit.Spread(kit.Shares([]float32{2.6, 1}, field, transform), kit.Wide(100, owner), kit.Wide(56, required))
	return kit.Inset(10, 0, kit.Shares([]float32{1, 3.6, 1}, column, choices, result))
}

func (g *grid) filter() {
	wanted := strings.ToLower(strings.TrimSpace(g.search.Text))
	g.shown = nil
	for i, row := range g.in.Mapping {
		if wanted == "" || strings.Contains(strings.ToLower(row.Column+"\n"+g.field(row.Field).Label), wanted) {
			g.shown = append(g.shown, i)
		}
	}
	switch {
	case len(g.in.Mapping) == 0:
		g.empty.SetText("\n" + g.env.T("form.map.no_columns"))
	case len(g.shown) == 0:
		g.empty.SetText("\n" + g.env.T("form.map.no_match"))
	default:
		g.empty.SetText("")
	}
	g.list.Refresh()
}

// rowProblem gives the index of a problem's mapping row and its sentence without the row's number.
func rowProblem(p rule.Problem) (row int, why report.Message, ok bool) {
	parts := strings.Split(p.Key, ".")
	if len(parts) < 2 || parts[0] != "mapping" {
		return 0, why, false
	}
	row, err := strconv.Atoi(parts[1])
	return row, *cmp.Or(p.Message.Cause, &p.Message), err == nil
}

func (g *grid) findFaults() {
	g.faults = map[int]string{}
	for _, problem := range slices.Backward(g.current().Problems()) {
		if row, why, ok := rowProblem(problem); ok {
			g.faults[row] = g.env.Say(g.labelled(why))
		}
	}
}

func (g *grid) try() {
	if g.espoErr != nil || g.in.Entity == "" {
		return
	}
	in, sample := g.current(), g.sampler.Sample
	g.tries++
	mine := g.tries
	screen.Load(g.env, func(ctx context.Context) (map[rule.MappingRow]outcome, error) {
		tried := map[rule.MappingRow]outcome{}
		for _, row := range mapped(in.Mapping) {
			value, err := g.env.App.Engine.TryRow(ctx, in, row, sample)
			tried[row] = outcome{value, err}
		}
		return tried, nil
	}, func(tried map[rule.MappingRow]outcome, _ error) {
		if mine == g.tries {
			g.tried = tried
			g.list.Refresh()
		}
	})
}

// setRow replaces a mapping row, or adds it when i is the next index.
func (e *editor) setRow(i int, row rule.MappingRow) {
	if i == len(e.in.Mapping) {
		e.in.Mapping = append(e.in.Mapping, row)
	}
	e.in.Mapping[i] = row
	e.mappingChanged()
}

func (e *editor) removeRow(i int) {
	e.in.Mapping = slices.Delete(e.in.Mapping, i, i+1)
	e.mappingChanged()
}

// mappingChanged takes out of the other rules the fields that are no longer mapped.
func (e *editor) mappingChanged() {
	e.listColumns()
	gone := func(name string) bool {
		return !slices.ContainsFunc(mapped(e.in.Mapping), func(row rule.MappingRow) bool {
			return row.Field == name || strings.EqualFold(row.Column, name)
		})
	}
	e.in.MatchBy, e.in.WriteFields = slices.DeleteFunc(e.in.MatchBy, gone), slices.DeleteFunc(e.in.WriteFields, gone)
	e.changed()
}

// setField gives a row a field. The row that had it is left with none, since a field takes one column.
func (e *editor) setField(i int, name string) {
	row := e.in.Mapping[i]
	if name == row.Field {
		return
	}
	for j, other := range e.in.Mapping {
		if name != "" && other.Field == name {
			e.in.Mapping[j] = rule.MappingRow{Column: other.Column}
		}
	}
	if row.Field, row.Unique, row.KeyOf = name, nil, ""; name == "" {
		row = rule.MappingRow{Column: row.Column}
	}
	e.setRow(i, row)
}
