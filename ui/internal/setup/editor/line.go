package editor

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/setup/valuemap"
)

// line draws one mapping row. The list reuses it for other rows, so show sets everything.
type line struct {
	widget.BaseWidget
	step                          *mappingStep
	row                           int
	column, cells, field, kind    *kit.Text
	transform, owner, result, how *kit.Text
	required                      *widget.Check
	mark                          *widget.Icon
	// ofField are the parts that mean nothing while the row has no field.
	ofField []fyne.CanvasObject
	content fyne.CanvasObject
}

func newLine(s *mappingStep) *line {
	text := func(style func(string) *kit.Text) *kit.Text { return style(" ").OneLine() }
	l := &line{
		step: s, column: text(kit.Strong), cells: text(kit.Caption), field: text(kit.Body), kind: text(kit.Caption),
		transform: text(kit.Body), owner: text(kit.Body), result: text(kit.Body), how: text(kit.Caption),
		mark: widget.NewIcon(nil),
	}
	l.required = widget.NewCheck("", func(on bool) {
		row := s.edited.in.Mapping[l.row]
		row.Required = on
		s.editor.setRow(l.row, row)
	})
	field := dropDown(kit.Stack(0, l.field, l.kind), func(fyne.CanvasObject) {
		i := l.row
		s.editor.pickField(s.edited.in.Mapping[i], func(name string) { s.setField(i, name) })
	})
	transform := dropDown(l.transform, func(under fyne.CanvasObject) { s.transformMenu(under, l.row) })
	owner := dropDown(l.owner, func(under fyne.CanvasObject) { s.ownerMenu(under, l.row) })
	more := kit.Icon(look.Quiet, theme.MoreVerticalIcon(), 16)
	l.ofField = []fyne.CanvasObject{transform, owner, l.required}
	l.content = kit.Tall(48, lineUp(kit.Stack(0, l.column, l.cells), field, kit.Stack(0, transform), kit.Stack(0, owner),
		kit.Stack(0, l.required), kit.Spread(kit.Stack(0, kit.Lead(kit.Wide(14, kit.Tall(14, l.mark)), l.result), l.how), more)))
	l.ExtendBaseWidget(l)
	return l
}

func dropDown(words fyne.CanvasObject, tapped func(under fyne.CanvasObject)) fyne.CanvasObject {
	var tile *kit.Tile
	inside := kit.Spread(words, kit.Wide(10, kit.Icon(look.Quiet, theme.MenuDropDownIcon(), 16)))
	tile = kit.NewTile(kit.Tall(40, kit.Inset(look.GapSmall, 0, inside)), func() { tapped(tile) })
	return tile
}

func (l *line) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.content) }

func (l *line) Parts() []fyne.CanvasObject { return []fyne.CanvasObject{l.content} }

func (l *line) show(i int) {
	s, env := l.step, l.step.env
	if i >= len(s.edited.in.Mapping) {
		return // the step has been drawn anew, and a late answer has refreshed the old list
	}
	row := s.edited.in.Mapping[i]
	l.row = i
	l.showColumn(row)
	for _, part := range l.ofField {
		kit.ShowIf(row.Field != "", part)
	}
	l.showField(row)
	l.transform.SetText(s.editor.transformInBrief(row.Transform))
	l.owner.SetText(env.T("form.owner.source"))
	if row.Owner == rule.OwnerEspo {
		l.owner.SetText("Espo")
	}
	l.required.Checked = row.Required
	l.showResult(i, row)
	l.Refresh()
}

func (l *line) showField(row rule.MappingRow) {
	s, field := l.step, l.step.editor.espo.field(row.Field)
	tone, label, kind := look.Plain, field.Label, s.editor.typeOf(field)
	switch {
	case row.Field == "" && indexOfColumn(s.edited.in.Identity, row.Column) >= 0:
		tone, label, kind = look.Info, s.env.T("form.map.is_code"), s.env.T("form.map.needs_none")
	case row.Field == "":
		tone, label, kind = look.Quiet, s.env.T("form.map.left_out"), ""
	case field.Whole != "": // or "Billing address" would push "City" out of sight
		label, kind = field.Part, field.Whole+" · "+kind
	}
	if row.Type != "" {
		label += " (" + row.Type + ")"
	}
	l.field.In(tone).SetText(label)
	l.kind.SetText(kind)
}

func (l *line) showColumn(row rule.MappingRow) {
	env, columns := l.step.env, l.step.editor.sampler.Sample.Columns
	l.column.SetText(l.step.editor.originOf(row))
	if row.Column != "" && len(columns) > 0 && indexOfColumn(columns, row.Column) < 0 {
		l.cells.In(look.Warn).SetText(env.T("form.map.missing"))
	} else {
		l.cells.In(look.Quiet).SetText(cmp.Or(string(row.Value), l.step.editor.cellsOf(row.Column)))
	}
}

func (l *line) showResult(i int, row rule.MappingRow) {
	s, env := l.step, l.step.env
	field := s.editor.espo.field(row.Field)
	v, known := s.verdicts[row]
	mark, _ := v.sentence(field.Target != "")
	tone, result, how := look.Plain, valuemap.Label(env, field, v.First), l.method(row, field)
	example := env.Say(report.Say("fit.example").Num("line", v.Line).With("value", cmp.Or(v.Cell, env.T("ui.row.empty"))))
	switch {
	case s.faults[i] != "" || v.Err != nil || v.Failed > 0 && !v.whole:
		mark, tone, result, how = look.Bad, look.Bad, env.T("form.map.refused"), env.T("form.map.see_why")
	case !known || row.Field == "":
		mark, result = look.Quiet, ""
	case v.Failed > 0:
		tone, result, how = look.Bad, env.Say(counted(v.byCode, "fit.brief_rows_fail", "fit.brief_codes_fail").Count(v.Failed)), example
	case !v.whole && s.checking:
		how = env.T("fit.checking")
	case mark == look.Warn:
		tone, result, how = look.Warn, env.Say(report.Say("fit.brief_empties").Count(v.Emptied)), example
	case mark == look.Good && how == "":
		how = env.T("fit.brief_fits")
	}
	if tone == look.Plain && v.First == "" {
		tone = look.Quiet
	}
	if l.mark.Resource = nil; mark != look.Quiet && mark != look.Info {
		l.mark.Resource = mark.Paint(mark.Icon())
	}
	l.result.In(tone).SetText(result)
	l.how.SetText(how)
}

// method says what more happens to a row's value than its conversion.
func (l *line) method(row rule.MappingRow, field report.Field) string {
	env := l.step.env
	switch {
	case row.Total != "":
		return env.Say(row.Total.Label())
	case row.KeyOf != "":
		return env.T("form.map.by_code")
	case field.Target != "":
		return env.T("form.map.by_name")
	case row.Unique != nil && *row.Unique:
		return env.T("form.map.is_unique")
	}
	return ""
}
