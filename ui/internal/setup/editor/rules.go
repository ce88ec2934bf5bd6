package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

func (e *editor) rulesStep() fyne.CanvasObject {
	env := e.env
	warnings, recheck := e.warnings()
	e.onChange = recheck
	if e.outbound() {
		return scrolling(warnings, kit.Card("", e.cadenceFields(), kit.Line(), e.readModeSection()),
			form.Fold(env.T("form.rules.rare"), env.T("form.rules.rare_out"),
				len(e.in.After) > 0 || e.in.KeyOf != "" || e.portalOn(), e.afterField(), e.keyOfField(), kit.Line(), e.portalSection()))
	}
	return scrolling(warnings,
		kit.Card("", e.cadenceFields(), kit.Line(), e.closeSection(), e.expectSection(), e.readModeSection()),
		e.matchFold(), e.visibilityFold(), e.rareFold())
}

// troubled says whether one of some keys has a problem, which must not be hidden in a closed fold.
func (e *editor) troubled(keys ...string) bool {
	return slices.ContainsFunc(e.problems(), func(p rule.Problem) bool { return slices.Contains(keys, p.Key) })
}

func (e *editor) readModeSection() fyne.CanvasObject {
	f := e.form
	return f.Section("form.read.label", "form.read.hint",
		e.readMode, func(on bool) { e.readMode = on }, func() []fyne.CanvasObject {
			return []fyne.CanvasObject{f.Field("read_hours", "form.read.hours", kit.Row(kit.Wide(200, f.Text(&e.in.ReadHours, ""))),
				"form.read.hours_hint")}
		})
}

func (e *editor) closeSection() fyne.CanvasObject {
	return e.form.Section("form.close.label", "form.close.hint",
		e.in.Close != nil, toggle(&e.in.Close, new(e.closeBy(e.entity().StatusField, rule.Close{}))), e.closeFields)
}

// closeBy moves a closing rule to a field, with the values that plainly mean closed and open where it has them.
func (e *editor) closeBy(field string, c rule.Close) rule.Close {
	among := func(words ...string) string {
		for _, option := range e.field(field).Options {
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

func (e *editor) closeFields() []fyne.CanvasObject {
	env, f, c := e.env, e.form, e.in.Close
	var statuses []form.Option
	for _, field := range e.fields {
		if field.Type == "enum" {
			statuses = append(statuses, form.Option{Value: field.Name, Label: field.Label})
		}
	}
	values := kit.Column()
	drawValues := func() {
		input := func(value *string) fyne.CanvasObject {
			if options := e.field(c.Field).Options; len(options) > 0 {
				return f.Pick(form.Plain(options...), value)
			}
			return f.Text(value, "")
		}
		kit.Set(values, f.Field("close.closed", "form.close.closed", input(&c.Closed), ""),
			f.Field("close.open", "form.close.open", input(&c.Open), ""))
	}
	drawValues()
	word := func(code string) fyne.CanvasObject { return kit.Muted(env.T(code)).Unwrapped() }
	records, percent := f.Optional(&c.AskOver, "10"), f.Optional(&c.AskOverPercent, "20")
	kit.EnableIf(!c.NoGuard, records, percent)
	guard := f.Check("form.close.guard", !c.NoGuard, func(on bool) {
		c.NoGuard = !on
		kit.EnableIf(on, records, percent)
	})
	limits := kit.Row(word("form.close.over"), kit.Wide(64, records), word("form.close.and_over"), kit.Wide(64, percent), word("form.close.percent"))
	return []fyne.CanvasObject{
		f.Field("close.field", "form.close.field", f.Choice(statuses, c.Field, func(field string) {
			*c = e.closeBy(field, *c)
			drawValues()
		}), ""),
		values,
		f.Field("close.ask_over", "form.close.guard_label", kit.Stack(0, guard, limits), ""),
		kit.Line(),
	}
}

func (e *editor) mappedFields() (options []form.Option) {
	for _, row := range mapped(e.in.Mapping) {
		options = append(options, form.Option{Value: row.Field, Label: e.field(row.Field).Label})
	}
	return options
}

func (e *editor) matchFold() fyne.CanvasObject {
	env := e.env
	var labels []string
	for _, name := range e.in.MatchBy {
		labels = append(labels, e.field(name).Label)
	}
	summary := env.T("form.match.none")
	if len(labels) > 0 {
		summary = env.Say(report.Say("form.match.summary").With("fields", strings.Join(labels, ", ")))
	}
	return form.Fold(env.T("form.match.title"), summary, e.troubled("match_by"),
		e.form.Field("match_by", "form.match.label", e.form.SeveralOf((*[]string)(&e.in.MatchBy), "form.match.add", e.mappedFields()),
			"form.match.hint"))
}

func (e *editor) visibilityFold() fyne.CanvasObject {
	env, f := e.env, e.form
	var v rule.Visibility
	if e.in.Visibility != nil {
		v = *e.in.Visibility
	}
	setting := func(part *string) func(string) {
		return func(value string) {
			*part = strings.TrimSpace(value)
			if e.in.Visibility = nil; v.Team+v.TeamColumn+v.UserColumn != "" {
				e.in.Visibility = new(v)
			}
		}
	}
	return form.Fold(env.T("form.team.title"), env.T("form.team.summary"), e.in.Visibility != nil,
		kit.Muted(env.T("form.team.hint")),
		f.Field("visibility.team", "form.team.fixed", f.Entry(v.Team, env.T("form.team.name"), setting(&v.Team)), ""),
		f.Field("visibility.team_column", "form.team.column", e.columnInput(f, v.TeamColumn, "form.row.no_column", setting(&v.TeamColumn)), ""),
		f.Field("visibility.user_column", "form.team.user", e.columnInput(f, v.UserColumn, "form.row.no_column", setting(&v.UserColumn)),
			"form.team.user_hint"),
		f.Field("visibility.owner", "form.map.owner", f.Choice(e.owners(), ownerValue(v.Owner), setting((*string)(&v.Owner))), ""))
}
