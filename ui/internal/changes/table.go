package changes

import (
	"cmp"
	"context"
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
)

// Tense picks the names of the two value columns.
type Tense int

// The tenses.
const (
	Future Tense = iota
	Past
	// back is the future of an undo.
	back
)

func (t Tense) headings(env *screen.Env) (old, incoming string) {
	if t == Past {
		return env.T("ui.col.before"), env.T("ui.col.after")
	}
	if t == back {
		return env.T("ui.col.today"), env.T("ui.col.becomes")
	}
	return env.T("ui.col.today"), env.T("ui.col.incoming")
}

// Table lists rows with one line for each field.
type Table struct {
	*screen.Table
	// Actions, if set, gives more buttons for a row's dialog.
	Actions func(report.Row) []*widget.Button

	subject *Subject
	tense   Tense
}

// NewTable makes an empty table.
func NewTable(s *Subject, tense Tense) *Table {
	env := s.env
	field := env.T("ui.col.field")
	old, incoming := tense.headings(env)
	if s.Direction == rule.Outbound { // its values take one wide cell, and nothing comes in
		field, old, incoming = env.T("outbound.ui.values"), "", ""
	}
	return &Table{subject: s, tense: tense, Table: screen.NewTable(env,
		kit.Col{Title: env.T("ui.col.code"), Weight: 11}, kit.Col{Title: env.T("ui.col.name"), Weight: 18},
		kit.Col{Title: env.T("ui.col.action"), Weight: 15.5}, kit.Col{Title: field, Weight: 14.5},
		kit.Col{Title: old, Weight: 20.5}, kit.Col{Title: incoming, Weight: 20.5},
	)}
}

// ShowResult pages through the rows of a result that pass a filter.
func (t *Table) ShowResult(result *engine.Result, filter report.Filter) {
	t.SetFetch(func(_ context.Context, offset, limit int) ([]kit.TableRow, int, error) {
		rows, total, err := result.Page(filter, offset, limit)
		var lines []kit.TableRow
		for _, row := range rows {
			lines = append(lines, t.Lines(row)...)
		}
		return lines, total, err
	})
}

// Lines gives a row's lines. A new record takes one, so that a first load can be skimmed.
func (t *Table) Lines(row report.Row) []kit.TableRow {
	env := t.subject.env
	var lines []kit.TableRow
	detail := func() { t.Detail(row) }
	lead := func(action, next kit.Cell) []kit.Cell {
		if len(lines) == 0 {
			return []kit.Cell{{Text: row.Key, Bold: true}, {Text: row.Name}, action, next}
		}
		return []kit.Cell{{}, {}, action, next}
	}
	add := func(action, text kit.Cell) {
		lines = append(lines, kit.TableRow{Cells: lead(action, text), Tapped: detail})
	}
	switch {
	case row.Reject != nil && row.Key == "":
		row.Name = row.Reject.File
		fallthrough
	case row.Reject != nil:
		add(ActionCell(env, report.Rejected), kit.Cell{Text: t.subject.Say(row.Reject.Message), Wide: true})
	case row.Action == report.Unchanged && len(row.Changes) == 0 && len(row.CellRejects) > 0:
	case row.Action == report.Create || row.Action == report.Send || len(row.Changes) == 0:
		add(ActionCell(env, row.Action), kit.Cell{Text: t.values(row), Tone: look.Quiet, Wide: true})
	default:
		old, incoming := t.tense.headings(env)
		for _, change := range row.Changes {
			change = t.subject.worded(change)
			lines = append(lines, Stacked(lead(ActionCell(env, change.Action), kit.Cell{Text: t.subject.Label(change.Field)}),
				Side{old, Value(env, change.Old)}, Side{incoming, t.incoming(change)}, detail)...)
		}
	}
	for _, cell := range row.CellRejects {
		action := ActionCell(env, report.CellRejected)
		action.Tone = CellTone(cell)
		add(action, kit.Cell{Text: t.subject.Say(cell.Message), Wide: true})
	}
	for _, warning := range row.Warnings {
		add(kit.Cell{Text: env.T("ui.row.warning"), Tone: look.Warn, Icon: look.Warn.Icon()}, kit.Cell{Text: t.subject.Say(warning), Wide: true})
	}
	return lines
}

func (t *Table) values(row report.Row) string {
	var all []string
	for _, change := range row.Changes {
		if change.New != "" && change.New != row.Name {
			all = append(all, cmp.Or(t.subject.labels[change.Field].Part, t.subject.Label(change.Field))+": "+t.subject.worded(change).New)
		}
	}
	return strings.Join(all, " · ")
}

// Value shows a field's value, or that it has none.
func Value(env *screen.Env, value string) kit.Cell {
	if value == "" {
		return kit.Cell{Text: env.T("ui.row.empty"), Tone: look.Quiet}
	}
	return kit.Cell{Text: value}
}

func (t *Table) incoming(change report.Change) kit.Cell {
	env := t.subject.env
	switch {
	case change.Action == report.Keep:
		return kit.Cell{Text: env.T("ui.row.kept"), Tone: look.Quiet}
	case change.Action == report.Drift:
		return kit.Cell{Text: env.Say(report.Say("drift.stays").With("value", Value(env, change.New).Text)), Tone: look.Quiet}
	case change.Action == report.Queue && t.tense != Past:
		return kit.Cell{Text: change.New, Tone: look.Warn}
	case t.tense == Past && (change.Action == report.Queue || change.Action == report.ClosePending):
		return kit.Cell{Text: env.Say(report.Say("ui.row.queued").With("value", change.New)), Tone: look.Warn}
	case change.Clears() && t.tense != Past:
		return kit.Cell{Text: env.T("ui.row.will_be_cleared"), Tone: look.Bad}
	case change.Clears():
		return kit.Cell{Text: env.T("ui.row.cleared"), Tone: look.Bad}
	}
	return Value(env, change.New)
}

// Look is the tone and the icon that go with an action.
func Look(action report.Action) (look.Tone, fyne.Resource) {
	switch action {
	case report.Create:
		return look.Good, theme.ContentAddIcon()
	case report.Send:
		return look.Good, theme.MailSendIcon()
	case report.Reopen:
		return look.Good, theme.ViewRefreshIcon()
	case report.Rejected:
		return look.Bad, look.Bad.Icon()
	case report.CellRejected:
		return look.Warn, theme.MediaSkipNextIcon()
	case report.Queue:
		return look.Warn, look.Warn.Icon()
	case report.Drift:
		return look.Warn, theme.AccountIcon()
	case report.ClosePending:
		return look.Warn, theme.QuestionIcon()
	case report.Close, report.Withdraw:
		return look.Warn, theme.ContentRemoveIcon()
	case report.Restore:
		return look.Info, theme.ContentUndoIcon()
	case report.Unchanged, report.Skip, report.Keep:
		return look.Quiet, theme.ConfirmIcon()
	}
	return look.Info, theme.DocumentCreateIcon()
}

// CellTone has only a new rejected cell call for attention.
func CellTone(cell report.Reject) look.Tone {
	if cell.New {
		return look.Warn
	}
	return look.Quiet
}

// ActionCell names an action in a word that fits a column.
func ActionCell(env *screen.Env, action report.Action) kit.Cell {
	tone, icon := Look(action)
	label := action.Label()
	if action == report.ClosePending {
		label = report.Say("ui.row.to_close")
	}
	return kit.Cell{Text: env.Say(label), Tone: tone, Icon: icon}
}

// Detail shows a row in full, since the table cuts long values.
func (t *Table) Detail(row report.Row) {
	s, env := t.subject, t.subject.env
	tone, icon := Look(row.Action)
	where := ""
	if row.Line > 0 {
		where = env.Say(report.Say("ui.row.line").Num("line", row.Line))
	}
	content := kit.Column(kit.Lead(kit.Chip(tone, icon, env.Say(row.Action.Label())), kit.Muted(where)))
	if row.Reject != nil {
		content.Add(kit.NewNotice(look.Bad, t.subject.Say(row.Reject.Message), env.Remedies(row.Reject.Message)...))
	}
	for _, cell := range row.CellRejects {
		content.Add(kit.NewNotice(look.Warn, s.Say(report.Say("correct.left_as_it_is").Because(cell.Message)), env.Remedies(cell.Message)...))
	}
	for _, warning := range row.Warnings {
		content.Add(kit.NewNotice(look.Warn, t.subject.Say(warning), env.Remedies(warning)...))
	}
	if len(row.Changes) > 0 {
		content.Add(t.sideBySide(row.Changes))
	}
	var buttons []*widget.Button
	if t.Actions != nil {
		buttons = t.Actions(row)
	}
	if row.RecordID != "" {
		buttons = append(buttons, kit.Primary(s.OpenLabel(), nil, func() { s.Open(row.RecordID, row.Name) }))
	}
	env.Offer(cmp.Or(Name(row.Key, row.Name), env.Say(row.Action.Label())), content, buttons...)
}

func (t *Table) sideBySide(changes []report.Change) fyne.CanvasObject {
	env := t.subject.env
	left, right := t.tense.headings(env)
	text := func(cell kit.Cell) fyne.CanvasObject { return kit.Body(cell.Text).In(cell.Tone) }
	grid := kit.Stack(look.GapSmall, kit.Even(kit.Caption(env.T("ui.col.field")), kit.Caption(left), kit.Caption(right)))
	for _, change := range changes {
		change = t.subject.worded(change)
		incoming := kit.Stack(2, text(t.incoming(change)))
		if change.Action == report.Queue {
			incoming.Add(kit.Caption(env.T("ui.row.espo_owns")))
		}
		grid.Add(kit.Line())
		grid.Add(kit.Even(kit.Strong(t.subject.Label(change.Field)), text(Value(env, change.Old)), incoming))
	}
	return grid
}

// Name joins a code and a name, either of which may be empty.
func Name(key, name string) string {
	if key == "" || name == "" {
		return key + name
	}
	return key + " · " + name
}
