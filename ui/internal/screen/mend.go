package screen

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
)

// encodingNames are those that the connection's form has.
var encodingNames = map[string]string{"windows-1252": "Windows (ANSI)", "utf-8": "UTF-8"}

// mendWords gives the label of a mend's button and, where a person should know more or has to choose, what to ask.
func mendWords(r report.Remedy) (label, ask report.Message) {
	ofField := func(code string) report.Message { return report.Say(code).With("field", r.Args[0]) }
	switch r.Kind {
	case report.ReadAs:
		label = report.Say("mend.read_as").With("encoding", cmp.Or(encodingNames[r.Args[0]], r.Args[0]))
	case report.DropLastRows:
		rows, _ := strconv.Atoi(r.Args[0])
		label, ask = report.Say("mend.drop_last").Count(rows), report.Say("mend.drop_last_ask")
	case report.UseSheet:
		label, ask = report.Say("mend.use_sheet"), report.Say("mend.use_sheet_ask")
	case report.UseColumn:
		if r.NeedsChoice() {
			return report.Say("mend.choose_column").With("old", r.Args[0]), report.Say("mend.choose_column_ask").With("old", r.Args[0])
		}
		label = report.Say("mend.use_column").With("old", r.Args[0]).With("new", r.Args[1])
	case report.LookUpByCode:
		label = report.Say("mend.by_code").With("name", r.Name)
	case report.MapValue:
		label, ask = report.Say("mend.map_value").With("value", Shortened(r.Args[1], 18)), ofField("mend.map_value_ask").With("value", r.Args[1])
	case report.ReadDatesAs:
		label, ask = report.Say("mend.dates"), ofField("mend.dates_ask").With("transform", r.Args[1])
	case report.AllowEmpty:
		label, ask = report.Say("mend.allow_empty"), ofField("mend.allow_empty_ask")
	case report.AllowDuplicates:
		label, ask = report.Say("mend.allow_duplicates"), ofField("mend.allow_duplicates_ask")
	case report.SkipBadCells:
		label, ask = report.Say("mend.skip"), ofField("mend.skip_ask")
	case report.WriteOneByOne:
		label = report.Say("mend.one_by_one")
	}
	return label, ask
}

// MendLabel is what a mend's button says.
func (e *Env) MendLabel(r report.Remedy) string {
	label, _ := mendWords(r)
	return e.Say(label)
}

// Shortened cuts a text that would make its button or its tile too large.
func Shortened(value string, longest int) string {
	if letters := []rune(value); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return value
}

// mendQuestion is what has to be read before a mend can be put to a person.
type mendQuestion struct {
	labels app.Labels
	// values are those to choose from, and names how each is shown.
	values, names []string
	// edits counts the fields that people have edited in Espo and that the mend would have written over.
	edits int
}

func (e *Env) readQuestion(ctx context.Context, r report.Remedy, known app.Labels) (q mendQuestion, err error) {
	q.values, q.names = r.Among, r.Among
	if r.IsOfField() {
		q.labels = e.App.Labels(ctx, r.Integration, e.Lang, app.LabelWait)
		maps.Copy(q.labels, known)
	}
	if r.Kind == report.MapValue {
		switch field := q.labels[r.Args[0]]; field.Type {
		case "":
			return q, cmp.Or(e.App.Engine.Ping(ctx), error(report.Say("mend.no_field").With("field", r.Args[0])))
		case "bool":
			q.values, q.names = []string{"true", "false"}, []string{e.T("mend.yes"), e.T("mend.no")}
		default:
			q.values = slices.DeleteFunc(slices.Clone(field.Options), func(option string) bool { return option == "" })
			q.names = nil
			for _, option := range q.values {
				name := field.OptionLabel(option)
				if slices.Contains(q.names, name) {
					name += " (" + option + ")" // a drop-down tells its options apart by their names
				}
				q.names = append(q.names, name)
			}
		}
	}
	overview, err := e.App.Engine.Overview(ctx)
	for _, in := range overview.Integrations {
		if in.ID == r.Integration && r.ChangesRows() {
			q.edits = in.Drift
		}
	}
	return q, err
}

// askToMend asks only what it must, and then has the mend made.
func (e *Env) askToMend(r report.Remedy) {
	known := app.Labels{}
	if e.EditedField != nil && r.IsOfField() {
		known[r.Args[0]] = e.EditedField(r.Args[0])
	}
	Load(e, func(ctx context.Context) (mendQuestion, error) { return e.readQuestion(ctx, r, known) }, func(q mendQuestion, err error) {
		if e.ShowError(err); err != nil {
			return
		}
		label, ask := mendWords(r)
		title, content := strings.TrimSuffix(e.Say(label), "…"), kit.Column()
		if ask.Code != "" {
			content.Add(kit.Body(e.Wording(q.labels.Of).Say(ask)))
		}
		yes := kit.Primary(title, nil, func() { e.mend(r) })
		if r.NeedsChoice() {
			choice := e.Select(q.names, func(string) { yes.Enable() })
			yes = kit.Primary(e.T("mend.use_choice"), nil, func() { e.mend(r.Choosing(q.values[choice.SelectedIndex()])) })
			yes.Disable()
			content.Add(choice)
		}
		if q.edits > 0 {
			content.Add(kit.Muted(e.Say(report.Say("mend.drift_ask").Count(q.edits))))
		}
		if len(content.Objects) == 0 {
			e.mend(r)
			return
		}
		e.Ask(title, content, yes)
	})
}

func (e *Env) mend(r report.Remedy) {
	if e.OnMend != nil {
		e.OnMend(r)
		return
	}
	e.Mend(r, func() { e.Go.Preview(r.Integration, "") })
}

// Mend saves a mend's change of the configuration, and goes on unless the screen has been left.
func (e *Env) Mend(r report.Remedy, goOn func()) {
	e.Do(func(ctx context.Context) error { return e.App.Engine.Mend(ctx, r) }, func() {
		if !e.Left() {
			goOn()
		}
	})
}
