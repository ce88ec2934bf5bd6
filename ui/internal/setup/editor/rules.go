package editor

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// rulesStep is the last step: when the integration runs, and its optional rules.
type rulesStep struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	edited *state
}

func (s *rulesStep) build() fyne.CanvasObject {
	env := s.env
	warnings, recheck := s.editor.warnings()
	s.editor.onChange = recheck
	if s.editor.outbound() {
		return scrolling(warnings, kit.Card("", s.cadenceFields(), kit.Line(), s.onlySection(), s.readModeSection()),
			form.Fold(env.T("form.rules.rare"), env.T("form.rules.rare_out"),
				len(s.edited.in.After) > 0 || s.portalOn(), s.afterField(), kit.Line(), s.portalSection()))
	}
	return scrolling(warnings,
		kit.Card("", s.cadenceFields(), kit.Line(), s.closeSection(), s.expectSection(), s.readModeSection()),
		s.guardFold(), s.matchFold(), s.secondSourceFold(), s.visibilityFold(), s.rareFold())
}

func (s *rulesStep) readModeSection() fyne.CanvasObject {
	f := s.form
	return f.Section("form.read.label", "form.read.hint",
		s.edited.readMode, func(on bool) { s.edited.readMode = on }, func() []fyne.CanvasObject {
			return []fyne.CanvasObject{f.Field("read_hours", "form.read.hours", kit.Row(kit.Wide(200, f.Text(&s.edited.in.ReadHours, ""))),
				"form.read.hours_hint")}
		})
}

func (s *rulesStep) closeSection() fyne.CanvasObject {
	return s.form.Section("form.close.label", "form.close.hint",
		s.edited.in.Close != nil, toggle(&s.edited.in.Close, new(s.closeBy(s.editor.espo.entity(s.edited.in.Entity).StatusField, rule.Close{}))), s.closeFields)
}

// closeBy moves a closing rule to a field, with the values that plainly mean closed and open where it has them.
func (s *rulesStep) closeBy(field string, c rule.Close) rule.Close {
	among := func(words ...string) string {
		for _, option := range s.editor.espo.field(field).Options {
			if slices.Contains(words, strings.ToLower(option)) {
				return option
			}
		}
		return ""
	}
	c.Field = field
	c.Closed, c.Open = among("closed", "chiuso", "chiusa", "inactive", "inattivo"), among("active", "attivo", "attiva", "open", "aperto")
	return c
}

func (s *rulesStep) closeFields() []fyne.CanvasObject {
	env, f, c := s.env, s.form, s.edited.in.Close
	var statuses []form.Option
	for _, field := range s.editor.espo.fields {
		if field.Type == "enum" {
			statuses = append(statuses, form.Option{Value: field.Name, Label: field.Label})
		}
	}
	values := kit.Column()
	drawValues := func() {
		input := func(value *string) fyne.CanvasObject {
			field := s.editor.espo.field(c.Field)
			if options := form.Plain(field.Options...); len(options) > 0 {
				for i, option := range options {
					options[i].Label = field.OptionLabel(option.Value)
				}
				return f.Pick(options, value)
			}
			return f.Text(value, "")
		}
		kit.Set(values, f.Field("close.closed", "form.close.closed", input(&c.Closed), ""),
			f.Field("close.open", "form.close.open", input(&c.Open), ""))
	}
	drawValues()
	word := func(code string) fyne.CanvasObject { return kit.Muted(env.T(code)).Unwrapped() }
	records, percent := f.Optional(&c.AskOver, strconv.Itoa(rule.CloseAskOver)), f.Optional(&c.AskOverPercent, strconv.Itoa(rule.CloseAskOverPercent))
	kit.EnableIf(!c.NoGuard, records, percent)
	guard := f.Check("form.close.guard", !c.NoGuard, func(on bool) {
		c.NoGuard = !on
		kit.EnableIf(on, records, percent)
	})
	limits := kit.Row(word("form.close.over"), kit.Wide(64, records), word("form.close.and_over"), kit.Wide(64, percent), word("form.close.percent"))
	return []fyne.CanvasObject{
		f.Field("close.field", "form.close.field", f.Choice(statuses, c.Field, func(field string) {
			*c = s.closeBy(field, *c)
			drawValues()
		}), ""),
		values,
		f.Field("close.ask_over", "form.close.guard_label", kit.Stack(0, guard, limits), ""),
		kit.Line(),
	}
}

func (s *rulesStep) mappedFields() (options []form.Option) {
	for _, row := range mapped(s.edited.in.Mapping) {
		options = append(options, form.Option{Value: row.Field, Label: s.editor.espo.field(row.Field).Label})
	}
	return options
}

func (s *rulesStep) matchFold() fyne.CanvasObject {
	env := s.env
	var labels []string
	for _, name := range s.edited.in.MatchBy {
		labels = append(labels, s.editor.espo.field(name).Label)
	}
	in, summary := &s.edited.in, env.T("form.match.none")
	if in.FindsLookAlikes() {
		labels = append(labels, env.T("form.match.likeness"))
	}
	if len(labels) > 0 {
		summary = env.Say(report.Say("form.match.summary").With("fields", strings.Join(labels, ", ")))
	}
	return form.Fold(env.T("form.match.title"), summary, s.editor.hasProblem("match_by") || s.editor.hasProblem("espo_id"),
		s.form.Check("form.match.look_alikes", in.FindsLookAlikes(), func(on bool) {
			if in.LookAlikes = nil; !on {
				in.LookAlikes = new(false)
			}
		}),
		s.form.Field("match_by", "form.match.label", s.form.SeveralOf((*[]string)(&s.edited.in.MatchBy), "form.match.add", s.mappedFields()),
			"form.match.hint"),
		s.form.Field("espo_id", "id.label", s.editor.columnInput(s.form, s.edited.in.EspoID, "id.none", func(column string) { s.edited.in.EspoID = column }),
			"id.hint"))
}

func (s *rulesStep) visibilityFold() fyne.CanvasObject {
	env, f := s.env, s.form
	var v rule.Visibility
	if s.edited.in.Visibility != nil {
		v = *s.edited.in.Visibility
	}
	setting := func(part *string) func(string) {
		return func(value string) {
			*part = strings.TrimSpace(value)
			if s.edited.in.Visibility = nil; v.Team+v.TeamColumn+v.UserColumn != "" {
				s.edited.in.Visibility = new(v)
			}
		}
	}
	return form.Fold(env.T("form.team.title"), env.T("form.team.summary"), s.edited.in.Visibility != nil,
		kit.Muted(env.T("form.team.hint")),
		f.Field("visibility.team", "form.team.fixed", f.Entry(v.Team, env.T("form.team.name"), setting(&v.Team)), ""),
		f.Field("visibility.team_column", "form.team.column", s.editor.columnInput(f, v.TeamColumn, "form.row.no_column", setting(&v.TeamColumn)), ""),
		f.Field("visibility.user_column", "form.team.user", s.editor.columnInput(f, v.UserColumn, "form.row.no_column", setting(&v.UserColumn)),
			"form.team.user_hint"),
		f.Field("visibility.owner", "form.map.owner", f.Choice(s.editor.owners(), ownerValue(v.Owner), setting((*string)(&v.Owner))), ""))
}
