package connection

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

func goesBothWays(kind rule.Kind) bool { return kind.Can(rule.IsSource) && kind.Can(rule.IsTarget) }

// useField chooses which settings the form shows. It is not saved, since the integrations decide the use.
func (e *Editor) useField() fyne.CanvasObject {
	current := rule.Inbound
	if e.sending {
		current = rule.Outbound
	}
	uses := form.Coded(e.env, string(rule.Inbound), "outbound.form.use_reading", string(rule.Outbound), "outbound.form.use_sending")
	field := e.form.Field("use", "outbound.form.use", e.form.Choice(uses, string(current), func(use string) {
		e.sending = rule.Direction(use) == rule.Outbound
		e.draw()
	}), "")
	field.Hidden = !goesBothWays(e.conn.Kind)
	return field
}

func (e *Editor) writingSettings() fyne.CanvasObject {
	env, f, c := e.env, e.form, &e.conn
	return kit.Stack(0,
		kit.Even(encodingInput(env, f, c), separatorInput(env, f, c), form.Over(" ", f.Flag("form.file.no_header", &c.NoHeader))),
		form.Explained(f.Flag("outbound.form.no_bom", &c.NoBOM), env.T("outbound.form.no_bom_hint")))
}

// problems asks for the table, and not for the SELECT, of a database that is sent to.
func (e *Editor) problems() []rule.Problem {
	c := e.current()
	problems := c.Problems()
	if e.sending && c.Has(rule.Table) && strings.TrimSpace(c.Table) == "" {
		problems = slices.DeleteFunc(problems, func(p rule.Problem) bool { return p.Key == "query" })
		problems = append(problems, rule.Problem{Key: "table", Message: report.Say("outbound.form.no_table")})
	}
	return problems
}

func (e *Editor) testSending() {
	env, tried, secret := e.env, e.current(), e.secret
	screen.Work(env, env.T("form.conn.testing"), func(ctx context.Context, _ func(report.Progress)) (report.Message, error) {
		return env.App.Engine.TryTarget(ctx, tried, secret)
	}, func(found report.Message, err error) {
		if env.ShowErrorIn(e.Fault, err); err == nil {
			env.Inform(env.T("outbound.form.tested"), env.Say(found))
		}
	})
}
