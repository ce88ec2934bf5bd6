package editor

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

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
		objects := []fyne.CanvasObject{kit.Muted(env.T("form.out.hint"))}
		for i, row := range s.edited.in.Mapping {
			if row.Field == "" {
				continue
			}
			name := s.form.Text(&s.edited.in.Mapping[i].Column, row.Field)
			remove := kit.Subtle("", theme.DeleteIcon(), func() {
				s.editor.removeRow(i)
				draw()
			})
			objects = append(objects, s.form.Row("mapping."+strconv.Itoa(i)+".column", s.editor.espo.field(row.Field).Label, kit.Spread(name, remove)))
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
