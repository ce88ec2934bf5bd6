package review

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// cause shows the rows that have one thing wrong and, for the chosen ones, all that can be done about it.
type cause struct {
	report.Cause
	pane    *rejects
	content fyne.CanvasObject
	cases   *selection[report.Case]
	card    *fyne.Container
	// shown is what the card shows, so that a refresh does not wipe a correction that is being typed.
	shown []report.Case
}

func newCause(r *rejects, of report.Cause) *cause {
	env, c := r.env, &cause{pane: r, card: kit.Stack(0)}
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2}, kit.Col{Title: env.T("ui.col.name"), Weight: 5},
		kit.Col{Title: env.T("cause.col_value"), Weight: 4})
	c.cases = newSelection(table, func(k report.Case) string { return cmp.Or(k.Key, k.File+"\n"+strconv.Itoa(k.Line)) + "\n" + k.Field }, c.cells, c.show)
	c.cases.first = r.isWanted
	if c.content = kit.Scroll(kit.Inset(1, 1, c.card)); len(of.Cases) > 1 {
		c.content = kit.Frame(look.GapSmall+2, table, table, c.card)
	}
	c.set(of)
	return c
}

func (c *cause) set(to report.Cause) {
	if len(to.Cases) != len(c.Cases) {
		c.shown = nil // the buttons count the cases
	}
	c.Cause = to
	c.cases.set(to.Cases)
}

func (c *cause) where(k report.Case) string {
	if k.Line == 0 {
		return k.File
	}
	return c.pane.env.Say(report.Say("ui.rejects.line").With("file", k.File).Num("line", k.Line))
}

func (c *cause) cells(k report.Case) []kit.Cell {
	cells := []kit.Cell{{Text: k.Key, Bold: true}, {Text: k.Name}}
	if k.Name == "" {
		cells[1] = kit.Cell{Text: c.where(k), Tone: look.Quiet}
	}
	if len(k.Texts) > 0 {
		return append(cells, changes.Value(c.pane.env, strings.TrimSpace(strings.Join(k.Texts, " "))))
	}
	cells[1].Wide = true
	return cells
}

func (c *cause) show(chosen []report.Case) {
	env := c.pane.env
	if reflect.DeepEqual(chosen, c.shown) {
		return
	}
	if c.shown = chosen; len(chosen) == 0 {
		kit.Set(c.card)
		return
	}
	card := kit.Stack(look.GapSmall, kit.Strong(env.Say(report.Say("ui.review.chosen").Count(len(chosen)))))
	first, last := c.remedies(chosen)
	if k := chosen[0]; len(chosen) == 1 {
		card = kit.Stack(look.GapSmall, c.words(k))
		for _, column := range k.Columns {
			line, buttons := c.corrector(k, column)
			card.Add(line)
			first = append(first, buttons...)
		}
	}
	buttons := kit.Flow()
	for _, button := range slices.Concat(first, c.leavingOut(chosen), c.pane.choices(chosen)) {
		buttons.Objects = append(buttons.Objects, kit.Inset(2, 2, button))
	}
	if len(last) > 0 {
		buttons.Objects = append(buttons.Objects, kit.Inset(2, 2, env.Menu(env.T("ui.more"), last...)))
	}
	card.Add(buttons)
	brighten(card, first)
	kit.Set(c.card, kit.Sheet(kit.Inset(look.Gap, look.GapSmall+2, card)))
}

// brighten makes the first of some buttons, or else the first corrector's, the card's main one, unless it has one.
func brighten(card *fyne.Container, first []fyne.CanvasObject) {
	all := kit.All[*widget.Button](card)
	if slices.ContainsFunc(all, func(b *widget.Button) bool { return b.Importance == widget.HighImportance }) {
		return
	}
	if len(first) > 0 {
		first[0].(*widget.Button).Importance = widget.HighImportance
	} else if len(kit.All[*widget.Entry](card)) > 0 {
		all[0].Importance = widget.HighImportance
	}
}

// focusCell puts the keyboard in the cell to correct, where Correct is the main button and so what Enter does there.
func (c *cause) focusCell() {
	if cells := kit.All[*widget.Entry](c.card); len(cells) > 0 && kit.All[*widget.Button](c.card)[0].Importance == widget.HighImportance {
		cells[0].CursorColumn = len([]rune(cells[0].Text))
		c.pane.env.Window.Canvas().Focus(cells[0])
	}
}

func (c *cause) words(k report.Case) fyne.CanvasObject {
	env, why := c.pane.env, k.Why
	if c.Level == report.CellLevel && !c.Waits {
		why = report.Say("correct.loaded_without").Because(why)
	}
	head := kit.Strong(c.where(k)).OneLine()
	facts := env.Say(report.Say("ui.rejects.seen").With("first", env.When(k.FirstSeen)).With("last", env.When(k.LastSeen)))
	if name := changes.Name(k.Key, k.Name); name != "" {
		head, facts = kit.Strong(name).OneLine(), c.where(k)+" · "+facts
	}
	words := kit.Stack(2, head, kit.Caption(facts).OneLine(), kit.Body(c.pane.subject.Say(why)))
	// With no name, or nothing to correct, the row's other cells are all there is to go by.
	if k.Name == "" || len(k.Columns) == 0 {
		words.Add(kit.Caption(strings.Join(slices.DeleteFunc(slices.Clone(k.Cells), func(cell string) bool { return cell == "" }), " · ")).OneLine())
	}
	return words
}

// remedies gives the buttons that mend the cause, and for a menu the last resorts, such as loosening a check.
func (c *cause) remedies(chosen []report.Case) (first []fyne.CanvasObject, last []*fyne.MenuItem) {
	env, id := c.pane.env, c.pane.subject.ID
	if c.Waits {
		load := func() { c.pane.goThrough(func(context.Context) error { return nil }) }
		return []fyne.CanvasObject{kit.Button(env.T("cause.load_now"), theme.MediaPlayIcon(), load)}, nil
	}
	remedies := c.Remedies
	if len(chosen) == 1 {
		remedies = append(report.Remedies(chosen[0].Why), remedies...)
	}
	for _, remedy := range remedies {
		switch button := env.RemedyButton(remedy); {
		case button == nil:
		case remedy.Loosens():
			last = append(last, fyne.NewMenuItem(button.Text, button.OnTapped))
		default:
			first = append(first, button)
		}
	}
	if c.Level == report.FileLevel {
		first = append(first, kit.Button(env.T("ui.preview.again"), theme.ViewRefreshIcon(), func() { env.Go.Preview(id, "") }))
	}
	if c.Level == report.FileLevel || c.Field != "" && len(chosen[0].Choices) == 0 {
		last = append(last, fyne.NewMenuItem(env.T("cause.edit_mapping"), func() { env.Go.EditIntegration(id) }))
	}
	return first, last
}

// corrector gives the line in which one cell is corrected, and the button for all the rows with the same text there.
func (c *cause) corrector(k report.Case, column string) (line fyne.CanvasObject, buttons []fyne.CanvasObject) {
	env, entry := c.pane.env, kit.Entry(column)
	entry.Text = k.Text(column)
	correct := func(cases ...report.Case) func() {
		return func() { c.pane.correct(report.Correcting(cases, column, entry.Text)...) }
	}
	entry.OnSubmitted = func(string) { correct(k)() }
	if alike := c.Alike(k, column); len(alike) > 1 {
		buttons = append(buttons, kit.Button(env.Say(report.Say("cause.correct_all").Count(len(alike))), nil, correct(alike...)))
	}
	return kit.Lead(kit.Wide(110, kit.Strong(column).OneLine()), entry, kit.Button(env.T("correct.button"), theme.ConfirmIcon(), correct(k))), buttons
}

// leavingOut gives the buttons with which the chosen rows, or all the cause's, go without their bad cells.
func (c *cause) leavingOut(chosen []report.Case) (buttons []fyne.CanvasObject) {
	if !c.Optional || c.Waits {
		return nil
	}
	env, one, several := c.pane.env, "cause.without", "cause.without_all"
	if c.Level == report.CellLevel {
		one, several = "cause.drop", "cause.drop_all"
	}
	if len(chosen) == 1 {
		buttons = append(buttons, kit.Button(env.T(one), nil, env.Deliberate(func() { c.pane.correct(report.LeavingOut(chosen)...) })))
		chosen = c.Cases
	}
	if cells := report.LeavingOut(chosen); len(chosen) > 1 {
		verb := env.Say(report.Say(several).Count(len(chosen)))
		buttons = append(buttons, kit.Button(verb, nil, func() {
			env.Confirm(verb, env.Say(report.Say("correct.leave_out_about").Count(len(cells))), verb, func() { c.pane.correct(cells...) })
		}))
	}
	return buttons
}
