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

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// filterBox edits the only of an integration or of a total, by drop-downs or as an expression, and counts the rows that it keeps.
type filterBox struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	only   *rule.Only
	edited func()

	built conditions
	// typed is true while the expression is shown instead of the drop-downs.
	typed  bool
	body   *fyne.Container
	asText *widget.Check
	kept   *kit.Notice

	counts  tries
	recount func()
}

func (s *rulesStep) onlySection() fyne.CanvasObject {
	label, hint := "form.only.label", "form.only.hint"
	if s.editor.outbound() {
		label, hint = "outbound.form.only", "outbound.form.only_hint"
	}
	return s.form.Section(label, hint,
		s.edited.in.Only != nil, toggle(&s.edited.in.Only, &rule.Only{}), func() []fyne.CanvasObject {
			return s.editor.filterFields(s.edited.in.Only, s.editor.changed)
		})
}

// filterFields edit a filter in place, and call edited after each change.
func (e *editor) filterFields(only *rule.Only, edited func()) []fyne.CanvasObject {
	b := &filterBox{editor: e, env: e.env, only: only, edited: edited, body: kit.Stack(look.GapTiny), kept: kit.NewNotice(look.Info, "")}
	return b.build()
}

func (b *filterBox) build() []fyne.CanvasObject {
	b.form, b.recount = form.New(b.env, b.changed), b.env.Debounce(b.count)
	built, fits := conditionsOf(*b.only)
	b.built, b.typed = built, !fits
	b.asText = b.form.Check("form.only.as_text", b.typed, func(on bool) {
		if b.typed = on; on {
			*b.only = rule.Only{Expression: b.built.expression()}
		} else {
			b.built, _ = conditionsOf(*b.only)
		}
		b.draw()
	})
	kit.EnableIf(fits, b.asText)
	b.draw()
	b.count()
	return []fyne.CanvasObject{b.body, b.asText, b.kept}
}

func (b *filterBox) changed() {
	if !b.typed {
		*b.only = b.built.only()
	}
	_, fits := conditionsOf(*b.only)
	kit.EnableIf(fits || !b.typed, b.asText)
	b.recount()
	b.edited()
}

func (b *filterBox) draw() {
	env, f := b.env, b.form
	if b.typed {
		input := b.editor.expressionInput(f, b.only.Expression, func(typed rule.Expression) { *b.only = rule.Only{Expression: typed} })
		kit.Set(b.body, f.Field("only", "form.row.value", input, "form.only.text_hint"))
		return
	}
	var lines []fyne.CanvasObject
	if len(b.built.lines) > 1 {
		joins := form.Coded(env, "false", "form.only.all", "true", "form.only.any")
		lines = append(lines, f.Choice(joins, strconv.FormatBool(b.built.any), func(choice string) { b.built.any = choice == "true" }))
	}
	for i := range b.built.lines {
		lines = append(lines, b.line(i))
	}
	add := kit.Subtle(env.T("form.only.add"), theme.ContentAddIcon(), func() { b.setLines(append(b.built.lines, condition{})) })
	kit.Set(b.body, f.Field("only", "form.only.column", kit.Stack(look.GapTiny, append(lines, kit.Row(add))...), ""))
}

func (b *filterBox) setLines(lines []condition) {
	b.built.lines = lines
	b.draw()
	b.changed()
}

var operandHints = map[operand]string{aText: "form.only.a_text", aList: "form.only.a_list", aNumber: "form.only.a_number", aDate: "form.only.a_date"}

func (b *filterBox) line(i int) fyne.CanvasObject {
	f, line := b.form, &b.built.lines[i]
	options := make([]form.Option, len(tests))
	for n, t := range tests {
		options[n] = form.Option{Value: strconv.Itoa(n), Label: b.env.T(t.label)}
	}
	choice := f.Choice(options, strconv.Itoa(line.test), func(chosen string) {
		line.test, _ = strconv.Atoi(chosen)
		b.draw()
	})
	var value fyne.CanvasObject = kit.Stack(0)
	if hint := operandHints[tests[line.test].operand]; hint != "" {
		value = f.Text(&line.value, b.env.T(hint))
	}
	remove := kit.Subtle("", theme.CancelIcon(), func() { b.setLines(slices.Delete(b.built.lines, i, i+1)) })
	remove.Hidden = len(b.built.lines) == 1
	column := b.editor.columnInput(f, line.column, "", func(column string) { line.column = strings.TrimSpace(column) })
	return kit.Spread(kit.Shares(nil, column, choice, value), remove)
}

func (b *filterBox) count() {
	env, in := b.env, b.editor.current()
	in.Only = new(*b.only)
	b.counts.drop()
	if i := slices.IndexFunc(b.built.lines, func(line condition) bool { return line.lacks() != "" }); i >= 0 && !b.typed {
		b.kept.Set(look.Info, env.T(b.built.lines[i].lacks()))
		return
	}
	tryAll(b.editor, &b.counts, func(ctx context.Context, input *engine.Input) (report.Filtered, error) {
		return env.App.Engine.TryFilter(ctx, in, input)
	}, func(t tried[report.Filtered], err error) {
		filtered := t.value
		if err = cmp.Or(err, t.unread); err != nil || filtered.Rows == 0 {
			env.ShowErrorIn(b.kept, err)
			return
		}
		tone, said := look.Good, report.Say("form.only.keeps")
		if !t.final {
			tone, said = look.Info, report.Say("form.only.keeps_first")
		}
		if said = said.Count(filtered.Kept).OutOf(filtered.Rows); filtered.Unjudged > 0 {
			said = said.And(report.Say("form.only.unjudged").Count(filtered.Unjudged).Because(*cmp.Or(filtered.Why.Cause, &filtered.Why)))
		}
		if filtered.Kept == 0 || filtered.Unjudged > 0 {
			tone = look.Warn
		}
		b.kept.Set(tone, env.Say(said))
	})
}
