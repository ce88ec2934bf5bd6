package editor

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// outboundStep lists the fields that leave, each with the name that it is sent under.
func (e *editor) outboundStep() fyne.CanvasObject {
	env, lines := e.env, kit.Stack(look.GapSmall)
	var draw func()
	draw = func() {
		objects := []fyne.CanvasObject{kit.Muted(env.T("form.out.hint"))}
		for i, row := range e.in.Mapping {
			if row.Field == "" {
				continue
			}
			name := e.form.Text(&e.in.Mapping[i].Column, row.Field)
			remove := kit.Subtle("", theme.DeleteIcon(), func() {
				e.removeRow(i)
				draw()
			})
			objects = append(objects, e.form.Row("mapping."+strconv.Itoa(i)+".column", e.field(row.Field).Label, kit.Spread(name, remove)))
		}
		kit.Set(lines, objects...)
		e.body.Refresh()
	}
	draw()
	add := kit.Button(env.T("form.out.add"), theme.ContentAddIcon(), func() {
		e.pickField(rule.MappingRow{}, func(name string) {
			e.setRow(len(e.in.Mapping), rule.MappingRow{Field: name})
			draw()
		})
	})
	warnings, recheck := e.warnings()
	e.onChange = recheck
	return scrolling(e.espoNotice(), warnings, kit.Card(env.T("form.out.title"), lines, kit.Spread(kit.Row(add), e.dryRunButton())))
}
