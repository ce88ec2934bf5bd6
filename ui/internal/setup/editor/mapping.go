package editor

import (
	"cmp"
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

// mappingStep is the third step of an inbound integration: a line for each mapping row.
type mappingStep struct {
	editor *editor
	env    *screen.Env
	edited *state

	list   *kit.List
	search *widget.Entry
	empty  *kit.Text
	// shown holds the indexes of the rows that pass the search.
	shown []int
	// verdicts say how the input fares in each row, and faults why a row cannot be saved.
	verdicts map[rule.MappingRow]verdict
	faults   map[int]string
	// checking is true while the whole input is being tried.
	checking    bool
	summary     *kit.Notice
	onlyFailing *widget.Check
}

func (s *mappingStep) build() fyne.CanvasObject {
	env := s.env
	s.empty = kit.Muted("").Centre()
	s.search = env.Search(env.T("form.map.search"), s.filter)
	s.list = kit.NewList(func() int { return len(s.shown) }, func() fyne.CanvasObject { return newLine(s) },
		func(i int, o fyne.CanvasObject) { o.(*line).show(s.shown[i]) },
		func(i int) { s.editRow(s.shown[i], s.edited.in.Mapping[s.shown[i]]) })
	s.onlyFailing = widget.NewCheck(env.T("fit.only_failing"), func(bool) { s.filter() })
	s.onlyFailing.Hide()
	s.summary = kit.NewNotice(look.Quiet, "", s.onlyFailing)
	warnings, recheck := s.editor.warnings()
	try, count := env.Debounce(s.try), kit.Caption("").OneLine()
	s.editor.onChange = func() {
		said := report.Say("form.map.count")
		count.SetText(env.Say(said.Num("mapped", len(mapped(s.edited.in.Mapping))).Num("total", len(s.edited.in.Mapping))))
		s.findFaults()
		s.filter()
		try()
		recheck()
	}
	title := func(code string) fyne.CanvasObject { return kit.Caption(env.T(code)).Bold().OneLine() }
	head := kit.Inset(0, look.GapTiny, lineUp(s.search, title("form.map.field"), title("form.map.transform"),
		title("form.map.owner"), title("form.map.required_short"), title("form.map.result")))
	table := kit.Sheet(kit.Inset(1, 3, kit.Frame(0, s.list, head, kit.Line(), kit.Inset(look.Margin, 0, s.empty), s.list)))
	return kit.Inset(look.Margin, 0, kit.Frame(look.GapSmall, table, s.editor.espoNotice(), s.tools(), warnings, table, s.summary, kit.Stack(0, count, kit.Tall(look.GapSmall, kit.Stack(0)))))
}

// lineUp gives the table's head and its lines the same columns.
func lineUp(column, field, transform, owner, required, result fyne.CanvasObject) fyne.CanvasObject {
	choices := kit.Spread(kit.Shares([]float32{1.85, 1}, field, transform), kit.Wide(112, owner), kit.Wide(56, required))
	return kit.Inset(10, 0, kit.Shares([]float32{1, 3.7, 1.4}, column, choices, result))
}

func (s *mappingStep) filter() {
	wanted := strings.ToLower(strings.TrimSpace(s.search.Text))
	s.shown = nil
	for i, row := range s.edited.in.Mapping {
		if s.onlyFailing.Checked && s.faults[i] == "" && !s.verdicts[row].fails() {
			continue
		}
		if wanted == "" || strings.Contains(strings.ToLower(row.Column+string(row.Value)+"\n"+s.editor.espo.field(row.Field).Label), wanted) {
			s.shown = append(s.shown, i)
		}
	}
	switch {
	case len(s.edited.in.Mapping) == 0:
		s.empty.SetText("\n" + s.env.T("form.map.no_columns"))
	case len(s.shown) == 0 && wanted == "":
		s.empty.SetText("\n" + s.env.T("fit.none_failing"))
	case len(s.shown) == 0:
		s.empty.SetText("\n" + s.env.T("form.map.no_match"))
	default:
		s.empty.SetText("")
	}
	s.list.Refresh()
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

func (s *mappingStep) findFaults() {
	s.faults = map[int]string{}
	for _, problem := range slices.Backward(s.editor.current().Problems()) {
		if row, why, ok := rowProblem(problem); ok {
			s.faults[row] = s.env.Explain(why)
		}
	}
}

// setField gives a row a field. The row that had it is left with none, since a field takes one column.
// Phone numbers and addresses take several, and then the row opens for its type to be chosen.
func (s *mappingStep) setField(i int, name string) {
	row := s.edited.in.Mapping[i]
	if name == row.Field {
		return
	}
	var taken []string
	for j, other := range s.edited.in.Mapping {
		if other.Field == name && rule.Repeatable(name) {
			taken = append(taken, other.Type)
		} else if name != "" && other.Field == name {
			s.edited.in.Mapping[j] = rule.MappingRow{Column: other.Column}
		}
	}
	if row.Type = ""; len(taken) > 0 {
		row.Type = nextType(s.editor.espo.field(name), row.Column, taken)
		defer func() { s.editRow(i, row) }()
	}
	if row.Field, row.Unique, row.KeyOf = name, nil, ""; name == "" {
		row = rule.MappingRow{Column: row.Column}
	}
	s.editor.setRow(i, s.editor.takeFromVisibility(row))
}

// takeFromVisibility hands a row the teams or the assignee that the visibility rule set, since only one of them may.
// The rule's fixed team stays that of the rows that name none.
func (e *editor) takeFromVisibility(row rule.MappingRow) rule.MappingRow {
	v := e.edited.in.Visibility
	switch {
	case v == nil:
		return row
	case row.Field == "assignedUser" && v.UserColumn != "":
		v.UserColumn, row.Owner = "", v.Owner
	case row.Field == "teams" && v.Team+v.TeamColumn != "":
		if v.Team != "" {
			row.Transform = row.Transform.Then(rule.Transform("default(" + rule.Quoted(v.Team) + ")"))
		}
		v.Team, v.TeamColumn, row.Owner = "", "", v.Owner
	}
	if v.Team+v.TeamColumn+v.UserColumn == "" {
		e.edited.in.Visibility = nil
	}
	return row
}

// nextType proposes a type that a field's other rows do not have. Espo's first is taken to be that of a row with none.
func nextType(field report.Field, column string, taken []string) string {
	for i, kind := range field.Types {
		if !slices.Contains(taken, kind) && (i > 0 || !slices.Contains(taken, "")) {
			return kind
		}
	}
	if len(field.Types) > 0 {
		return field.Types[len(field.Types)-1]
	}
	return strings.ReplaceAll(column, ":", "")
}
