package editor

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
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
	g.search = env.Search("", g.filter)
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
	g.search.PlaceHolder = env.T("form.map.search")
	title := func(code string) fyne.CanvasObject { return kit.Caption(env.T(code)).Bold().OneLine() }
	head := kit.Inset(0, kit.GapTiny, lineUp(g.search, title("form.map.field"), title("form.map.transform"),
		title("form.map.owner"), title("form.map.required_short"), title("form.map.result")))
	table := kit.Sheet(kit.Inset(1, 3, kit.Frame(0, g.list, head, kit.Line(), kit.Inset(kit.Margin, 0, g.empty), g.list)))
	return kit.Inset(kit.Margin, 0, kit.Frame(kit.GapSmall, table, e.espoNotice(), e.tools(), warnings, table, kit.Stack(0, count, kit.Tall(kit.GapSmall, kit.Stack(0)))))
}

// lineUp gives the grid's head and its lines the same columns.
func lineUp(column, field, transform, owner, required, result fyne.CanvasObject) fyne.CanvasObject {
	choices := kit.Spread(kit.Shares([]float32{2, 1}, field, transform), kit.Wide(100, owner), kit.Wide(56, required))
	return kit.Inset(10, 0, kit.Shares([]float32{1, 3.3, 1}, column, choices, result))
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
			g.faults[row] = g.env.Say(why)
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
	kit.Load(g.env, func(ctx context.Context) (map[rule.MappingRow]outcome, error) {
		tried := map[rule.MappingRow]outcome{}
		for _, row := range mapped(in.Mapping) {
			value, err := g.env.App.TryRow(ctx, in, row, sample)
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

// line draws one mapping row. The list recycles it, so show sets everything.
type line struct {
	widget.BaseWidget
	grid                          *grid
	row                           int
	column, cells, field, kind    *kit.Text
	transform, owner, result, how *kit.Text
	required                      *widget.Check
	// ofField are the parts that mean nothing while the row has no field.
	ofField []fyne.CanvasObject
	content fyne.CanvasObject
}

func newLine(g *grid) *line {
	text := func(style func(string) *kit.Text) *kit.Text { return style(" ").OneLine() }
	l := &line{
		grid: g, column: text(kit.Strong), cells: text(kit.Caption), field: text(kit.Body), kind: text(kit.Caption),
		transform: text(kit.Body), owner: text(kit.Body), result: text(kit.Body), how: text(kit.Caption),
	}
	l.required = widget.NewCheck("", func(on bool) {
		row := g.in.Mapping[l.row]
		row.Required = on
		g.setRow(l.row, row)
	})
	field := dropDown(kit.Stack(0, l.field, l.kind), func(fyne.CanvasObject) {
		i := l.row
		g.pickField(g.in.Mapping[i], func(name string) { g.setField(i, name) })
	})
	transform := dropDown(l.transform, func(under fyne.CanvasObject) { g.transformMenu(under, l.row) })
	owner := dropDown(l.owner, func(under fyne.CanvasObject) { g.ownerMenu(under, l.row) })
	more := kit.Icon(kit.Quiet, theme.MoreVerticalIcon(), 16)
	l.ofField = []fyne.CanvasObject{transform, owner, l.required}
	l.content = kit.Tall(48, lineUp(kit.Stack(0, l.column, l.cells), field, kit.Stack(0, transform), kit.Stack(0, owner),
		kit.Stack(0, l.required), kit.Spread(kit.Stack(0, l.result, l.how), more)))
	l.ExtendBaseWidget(l)
	return l
}

func dropDown(words fyne.CanvasObject, tapped func(under fyne.CanvasObject)) fyne.CanvasObject {
	var tile *kit.Tile
	inside := kit.Spread(words, kit.Wide(10, kit.Icon(kit.Quiet, theme.MenuDropDownIcon(), 16)))
	tile = kit.NewTile(kit.Tall(40, kit.Inset(kit.GapSmall, 0, inside)), func() { tapped(tile) })
	return tile
}

func (l *line) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.content) }

func (l *line) show(i int) {
	g, env := l.grid, l.grid.env
	row := g.in.Mapping[i]
	l.row = i
	l.showColumn(row)
	for _, part := range l.ofField {
		kit.ShowIf(row.Field != "", part)
	}
	if field := g.field(row.Field); row.Field == "" {
		l.field.In(kit.Quiet).SetText(env.T("form.map.left_out"))
		l.kind.SetText("")
	} else {
		l.field.In(kit.Plain).SetText(field.Label)
		l.kind.SetText(g.typeOf(field))
	}
	l.transform.SetText(cmp.Or(string(row.Transform), "–"))
	l.owner.SetText(env.T("form.owner.source"))
	if row.Owner == rule.OwnerEspo {
		l.owner.SetText("Espo")
	}
	l.required.Checked = row.Required
	l.showResult(i, row)
	l.Refresh()
}

func (l *line) showColumn(row rule.MappingRow) {
	env, columns := l.grid.env, l.grid.sampler.Sample.Columns
	l.column.SetText(cmp.Or(row.Column, env.T("form.map.constant")))
	if row.Column != "" && len(columns) > 0 && indexOfColumn(columns, row.Column) < 0 {
		l.cells.In(kit.Warn).SetText(env.T("form.map.missing"))
	} else {
		l.cells.In(kit.Quiet).SetText(l.grid.cellsOf(row.Column))
	}
}

func (l *line) showResult(i int, row rule.MappingRow) {
	g, env := l.grid, l.grid.env
	tried, known := g.tried[row]
	tone, result, how := kit.Plain, tried.value, ""
	switch {
	case g.faults[i] != "" || tried.err != nil:
		tone, result, how = kit.Bad, env.T("form.map.refused"), env.T("form.map.see_why")
	case known && result == "" && len(g.sampler.Sample.Rows) > 0:
		tone, result = kit.Quiet, env.T("form.map.empty")
	case row.KeyOf != "":
		how = env.T("form.map.by_code")
	case g.field(row.Field).Target != "":
		how = env.T("form.map.by_name")
	case row.Unique != nil && *row.Unique:
		how = env.T("form.map.is_unique")
	}
	l.result.In(tone).SetText(result)
	l.how.SetText(how)
}
