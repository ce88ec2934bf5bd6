package linking

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// overwrites has a line for each field in which the next run would replace or clear typed values, with the button
// that keeps them. list, unless nil, shows all of a field's values.
func overwrites(env *screen.Env, subject *changes.Subject, fields []report.Overwrite, list func(field string)) fyne.CanvasObject {
	lines := kit.Stack(look.GapSmall, kit.Muted(env.T("alike.typed_about")))
	for _, o := range fields {
		var counts []string
		if o.Replaced > 0 {
			counts = append(counts, env.Say(report.Say("alike.replaced").Count(o.Replaced)))
		}
		if o.Cleared > 0 {
			counts = append(counts, env.Say(report.Say("alike.cleared").Count(o.Cleared)))
		}
		example := report.Say("alike.example")
		if o.New == "" {
			example = report.Say("alike.example_cleared")
		}
		label, count := subject.Label(o.Field), kit.Body(strings.Join(counts, ", ")).In(look.Warn).OneLine()
		detail := kit.Caption(env.Say(example.With("key", o.Key).With("old", o.Old).With("new", o.New))).OneLine()
		buttons := kit.Row()
		if list != nil {
			buttons.Add(kit.Subtle(env.T("alike.list_values"), nil, func() { list(o.Field) }))
		}
		line := kit.Stack(0, kit.Spread(kit.Stack(2, kit.Lead(kit.Strong(label).Unwrapped(), count), detail), buttons))
		buttons.Add(kit.Button(env.T("alike.hand"), nil, func() {
			question := env.Say(report.Say("alike.hand_ask").With("name", label))
			env.Confirm(env.T("alike.hand"), question, env.T("alike.hand_yes"), func() {
				env.Do(func(ctx context.Context) error { return env.App.Engine.HandToEspo(ctx, subject.ID, o.Field) }, func() {
					kit.Set(line, kit.Spread(kit.Strong(label).OneLine(), kit.Chip(look.Good, nil, env.T("alike.handed"))))
				})
			})
		}))
		lines.Add(kit.Line())
		lines.Add(line)
	}
	return lines
}

func (p *page) listValues(field string, rows []report.LookAlike, pairs []report.Pair) {
	env, recordOf := p.env, make(map[string]string, len(pairs))
	for _, pair := range pairs {
		recordOf[pair.Key] = pair.RecordID
	}
	var lines []kit.TableRow
	for _, row := range rows {
		for _, o := range report.Overwrites([]report.LookAlike{row}, []report.Pair{{Key: row.Key, RecordID: recordOf[row.Key]}}) {
			if o.Field == field {
				lines = append(lines, kit.TableRow{Cells: []kit.Cell{{Text: changes.Name(row.Key, row.Name)}, {Text: o.Old}, changes.Value(env, o.New)}})
			}
		}
	}
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.link.record"), Weight: 1}, kit.Col{Title: env.T("alike.in_espo"), Weight: 1},
		kit.Col{Title: env.T("alike.in_source"), Weight: 1})
	table.SetRows(lines)
	env.Offer(p.subject.Label(field), kit.Tall(340, table))
}
