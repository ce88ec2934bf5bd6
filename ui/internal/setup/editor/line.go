package editor

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// line draws one mapping row. The list reuses it for other rows, so show sets everything.
type line struct {
	widget.BaseWidget
	step                          *mappingStep
	row                           int
	column, cells, field, kind    *kit.Text
	transform, owner, result, how *kit.Text
	required                      *widget.Check
	// ofField are the parts that mean nothing while the row has no field.
	ofField []fyne.CanvasObject
	content fyne.CanvasObject
}

func newLine(s *mappingStep) *line {
	text := func(style func(string) *kit.Text) *kit.Text { return style(" ").OneLine() }
	l := &line{
		step: s, column: text(kit.Strong), cells: text(kit.Caption), field: text(kit.Body), kind: text(kit.Caption),
		transform: text(kit.Body), owner: text(kit.Body), result: text(kit.Body), how: text(kit.Caption),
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
		kit.Stack(0, l.required), kit.Spread(kit.Stack(0, l.result, l.how), more)))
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
	l.transform.SetText(cmp.Or(string(row.Transform), "–"))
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
	tried, known := s.tried[row]
	tone, result, how := look.Plain, tried.value, ""
	switch {
	case s.faults[i] != "" || tried.err != nil:
		tone, result, how = look.Bad, env.T("form.map.refused"), env.T("form.map.see_why")
	case row.Total != "":
		how = env.Say(row.Total.Label())
	case known && result == "" && len(s.editor.sampler.Sample.Rows) > 0:
		tone, result = look.Quiet, env.T("ui.row.empty")
	case row.KeyOf != "":
		how = env.T("form.map.by_code")
	case s.editor.espo.field(row.Field).Target != "":
		how = env.T("form.map.by_name")
	case row.Unique != nil && *row.Unique:
		how = env.T("form.map.is_unique")
	}
	l.result.In(tone).SetText(result)
	l.how.SetText(how)
}
