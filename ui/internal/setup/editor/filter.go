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
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// countedRows is how many rows are held to count what a filter keeps while it is edited.
const countedRows = 20_000

// filterBox edits an integration's only, by drop-downs or as an expression, and counts the rows that it keeps.
type filterBox struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	only   *rule.Only

	built conditions
	// typed is true while the expression is shown instead of the drop-downs.
	typed  bool
	body   *fyne.Container
	asText *widget.Check
	kept   *kit.Notice

	rows    report.Sample
	unread  error
	counts  screen.Latest
	recount func()
}

func (s *rulesStep) onlySection() fyne.CanvasObject {
	return s.form.Section("form.only.label", "form.only.hint",
		s.edited.in.Only != nil, toggle(&s.edited.in.Only, &rule.Only{}), func() []fyne.CanvasObject {
			b := &filterBox{editor: s.editor, env: s.env, only: s.edited.in.Only, body: kit.Stack(look.GapTiny), kept: kit.NewNotice(look.Info, "")}
			return b.build()
		})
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
	b.readRows()
	return []fyne.CanvasObject{b.body, b.asText, b.kept}
}

func (b *filterBox) changed() {
	if !b.typed {
		*b.only = b.built.only()
	}
	_, fits := conditionsOf(*b.only)
	kit.EnableIf(fits || !b.typed, b.asText)
	b.recount()
	b.editor.changed()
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

// readRows reads more of the source than the editor's sample, once for all the edits.
func (b *filterBox) readRows() {
	sampler, conn := b.editor.sampler, b.editor.edited.conn
	if len(sampler.Sample.Rows) == 0 {
		return
	}
	options := sampler.Options
	options.Rows = countedRows + 1
	screen.Load(b.env, func(ctx context.Context) (report.Sample, error) { return b.env.App.Engine.Sample(ctx, conn, options) },
		func(rows report.Sample, err error) {
			b.rows, b.unread = rows, err
			b.count()
		})
}

func (b *filterBox) count() {
	env, in, rows := b.env, b.editor.current(), b.rows
	b.counts.Drop()
	if i := slices.IndexFunc(b.built.lines, func(line condition) bool { return line.lacks() != "" }); i >= 0 && !b.typed {
		b.kept.Set(look.Info, env.T(b.built.lines[i].lacks()))
		return
	}
	said := report.Say("form.only.keeps")
	if len(rows.Rows) > countedRows {
		rows.Rows, said = rows.Rows[:countedRows], report.Say("form.only.keeps_first")
	}
	screen.LoadLatest(env, &b.counts, func(ctx context.Context) (report.Filtered, error) { return env.App.Engine.TryFilter(ctx, in, rows) },
		func(filtered report.Filtered, err error) {
			if err == nil {
				err = b.unread
			}
			if env.ShowErrorIn(b.kept, err); err != nil || len(rows.Rows) == 0 {
				return
			}
			tone, said := look.Good, said.Count(filtered.Kept).OutOf(len(rows.Rows))
			if filtered.Unjudged > 0 {
				said = said.And(report.Say("form.only.unjudged").Count(filtered.Unjudged).Because(*cmp.Or(filtered.Why.Cause, &filtered.Why)))
			}
			if filtered.Kept == 0 || filtered.Unjudged > 0 {
				tone = look.Warn
			}
			b.kept.Set(tone, env.Say(said))
		})
}
