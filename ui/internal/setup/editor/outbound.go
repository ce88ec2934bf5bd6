package editor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// outboundStep is the third step of an outbound integration: the fields that leave, each with the name it is sent under.
type outboundStep struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	edited *state
}

func (s *outboundStep) build() fyne.CanvasObject {
	env, lines := s.env, kit.Stack(look.GapSmall)
	var draw func()
	draw = func() {
		objects := []fyne.CanvasObject{kit.Muted(env.T(s.hint()))}
		for i, row := range s.edited.in.Mapping {
			if row.Field == "" {
				continue
			}
			name := s.form.Text(&s.edited.in.Mapping[i].Column, row.Field)
			transform := s.form.Text((*string)(&s.edited.in.Mapping[i].Transform), env.T("outbound.form.as_it_is"))
			remove := kit.Subtle("", theme.DeleteIcon(), func() {
				s.editor.removeRow(i)
				draw()
			})
			inputs := kit.Spread(kit.Shares([]float32{2, 3}, name, transform), s.stepsMenu(transform), remove)
			objects = append(objects, s.form.Row("mapping."+strconv.Itoa(i)+".column", s.editor.espo.field(row.Field).Label, inputs))
		}
		kit.Set(lines, objects...)
		s.editor.body.Refresh()
	}
	draw()
	add := kit.Button(env.T("form.out.add"), theme.ContentAddIcon(), func() {
		s.editor.pickField(rule.MappingRow{}, func(name string) {
			s.editor.setRow(len(s.edited.in.Mapping), rule.MappingRow{Field: name})
			draw()
		})
	})
	warnings, recheck := s.editor.warnings()
	s.editor.onChange = recheck
	return scrolling(s.editor.espoNotice(), warnings, kit.Card(env.T("form.out.title"), lines, kit.Spread(kit.Row(add), s.editor.dryRunButton())))
}

// stepsMenu adds a step to the transform that an entry holds.
func (s *outboundStep) stepsMenu(transform *widget.Entry) fyne.CanvasObject {
	var items []*fyne.MenuItem
	for _, kind := range rule.SentTransforms() {
		items = append(items, transformItem(s.env, kind, func(kind rule.StepKind) {
			transform.SetText(string(rule.Transform(transform.Text).Then(rule.Transform(kind.Example))))
		}))
	}
	return s.env.Menu(s.env.T("outbound.form.transform"), items...)
}

func (s *outboundStep) hint() string {
	if s.edited.conn.Has(rule.TargetURL) {
		return "form.out.hint"
	}
	return "outbound.form.columns_hint"
}

// fieldOptions are what an outbound filter can read.
func (e *editor) fieldOptions() (options []form.Option) {
	for _, field := range e.espo.fields {
		options = append(options, form.Option{Value: field.Name, Label: field.Label})
	}
	return options
}

// bornWithout starts the choice that stands for new_for. No id has a space.
const bornWithout = "new "

// whichField chooses among every changed record, those of one integration, and those born in the CRM.
func (s *recordStep) whichField() fyne.CanvasObject {
	env, in := s.env, &s.edited.in
	options := form.Coded(env, "", "outbound.form.changed")
	for _, other := range s.editor.lenders(in.Entity) {
		options = append(options,
			form.Option{Value: other.Value, Label: env.Say(report.Say("outbound.form.changed_of").With("name", other.Label))},
			form.Option{Value: bornWithout + other.Value, Label: env.Say(report.Say("outbound.form.born").With("name", other.Label))})
	}
	current, hint := in.KeyOf, "form.record.leaving_hint"
	if in.NewFor != "" {
		current, hint = bornWithout+in.NewFor, "outbound.form.born_hint"
	}
	return s.form.Field("new_for", "outbound.form.which", s.form.Choice(options, current, s.setWhich), hint)
}

// setWhich adds Espo's id to the records that are born in the CRM, since that is how they are known on their return.
func (s *recordStep) setWhich(choice string) {
	in := &s.edited.in
	in.KeyOf, in.NewFor = choice, ""
	if other, born := strings.CutPrefix(choice, bornWithout); born {
		in.KeyOf, in.NewFor = "", other
		inbound, _ := app.FindIntegration(s.editor.config, other) // the choices come from that configuration
		if len(mapped(in.Mapping)) == 0 {
			in.Mapping = columnsBack(inbound)
		}
		if !slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Field == "id" }) {
			in.Mapping = slices.Insert(in.Mapping, 0, rule.MappingRow{Column: cmp.Or(inbound.EspoID, "espo_id"), Field: "id"})
		}
	}
	s.editor.draw()
}

// columnsBack proposes the ERP's own columns. Each record leaves only once, so a bare id could not be made up for.
func columnsBack(inbound rule.Integration) (rows []rule.MappingRow) {
	for _, row := range mapped(inbound.Mapping) {
		taken := func(other rule.MappingRow) bool {
			return other.Field == row.Field || strings.EqualFold(other.Column, row.Column)
		}
		// A link leaves as a name, where the ERP's column holds a code.
		if row.Column != "" && row.KeyOf == "" && row.Total == "" && !slices.ContainsFunc(rows, taken) {
			rows = append(rows, rule.MappingRow{Column: row.Column, Field: row.Field})
		}
	}
	return rows
}
