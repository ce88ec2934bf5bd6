package linking

import (
	"context"
	"slices"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Possible says whether a person may link a rejected row.
func Possible(reject *report.Reject) bool {
	return reject != nil && slices.Contains(reject.Choices, report.ChooseLink)
}

// chooser lets a person pick the record for one key.
type chooser struct {
	env        *screen.Env
	subject    *changes.Subject
	suggested  []report.Record
	search     *widget.Entry
	table      *screen.Table
	fault      *kit.Notice
	link, open *widget.Button
	chosen     report.Record
}

// One asks which record a key belongs to, starting from those suggested, links it, and then calls linked.
// file is one that is being previewed where it is, or empty.
func One(env *screen.Env, subject *changes.Subject, file, key string, suggested []report.Record, linked func()) {
	c := &chooser{env: env, subject: subject, suggested: suggested}
	c.ask(env.Say(report.Say("ui.link.title").With("key", key)), env.T("ui.link.about"), env.T("ui.link.yes"), func() { c.write(file, key, linked) })
}

// ask opens the dialog. yes is the label of the button that calls chosen.
func (c *chooser) ask(title, about, yes string, chosen func()) {
	env := c.env
	c.fault, c.search = kit.NewNotice(look.Bad, ""), env.Search(env.T("ui.link.search"), c.find)
	c.table = screen.NewTable(env, kit.Col{Title: env.T("ui.link.record"), Weight: 3}, kit.Col{Title: env.T("ui.link.key_now"), Weight: 2})
	c.table.SetEmpty(kit.Centred(400, kit.Muted(env.T("ui.link.none_found")).Centre()))
	c.link = kit.Primary(yes, nil, chosen)
	// Two records may share a name, and only their pages tell them apart.
	c.open = kit.Button(c.subject.OpenLabel(), nil, func() { c.subject.Open(c.chosen.ID, c.chosen.Name) })
	env.AskWide(title, kit.Column(kit.Muted(about), kit.Spread(c.search, c.open), c.fault, kit.Tall(230, c.table)), c.link)
	switch len(c.suggested) {
	case 0:
		env.Window.Canvas().Focus(c.search)
	case 1:
		c.chosen = c.suggested[0]
	}
	c.find()
}

func (c *chooser) find() {
	name := c.search.Text
	if name == "" && len(c.suggested) > 0 {
		c.show(c.suggested)
		return
	}
	c.show(nil)
	screen.Load(c.env, func(ctx context.Context) ([]report.Record, error) {
		return c.env.App.Engine.FindRecords(ctx, c.subject.ID, name)
	}, func(found []report.Record, err error) {
		if name == c.search.Text {
			c.env.ShowErrorIn(c.fault, err)
			c.show(found)
		}
	})
}

func (c *chooser) show(found []report.Record) {
	rows := make([]kit.TableRow, len(found))
	kit.EnableIf(false, c.link, c.open)
	for i, record := range found {
		name := kit.Cell{Text: record.Name, Icon: theme.RadioButtonIcon()}
		if record.ID == c.chosen.ID {
			name = kit.Cell{Text: record.Name, Icon: theme.ConfirmIcon(), Tone: look.Info, Bold: true}
			kit.EnableIf(true, c.link, c.open)
		}
		rows[i] = kit.TableRow{Cells: []kit.Cell{name, changes.Value(c.env, record.Key)}, Tapped: func() {
			c.chosen = record
			c.show(found)
		}}
	}
	c.table.SetRows(rows)
}

func (c *chooser) write(file, key string, linked func()) {
	env, pair := c.env, report.Pair{Key: key, RecordID: c.chosen.ID}
	screen.Work(env, env.T("step.linking"), func(ctx context.Context, progress func(report.Progress)) ([]report.Change, error) {
		options := env.RunOptions(progress)
		options.File = file
		// A source that cannot be read now is no reason to refuse the link.
		next, _ := env.App.Engine.PreviewPair(ctx, c.subject.ID, pair, options)
		_, err := env.App.Engine.Link(ctx, c.subject.ID, []report.Pair{pair}, options)
		return next, err
	}, func(next []report.Change, err error) {
		env.Go.Refresh()
		if env.ShowError(err); err != nil {
			return
		}
		env.Toast(env.Say(report.Say("link.done").Count(1)))
		rows := []report.LookAlike{{Key: key, Candidates: []report.Candidate{{Record: c.chosen, Changes: next}}}}
		typed := report.Overwrites(rows, []report.Pair{pair})
		if len(typed) == 0 {
			linked()
			return
		}
		var dialog *widget.PopUp
		dialog = env.WideDialog(env.T("alike.typed"), overwrites(env, c.subject, typed, nil), kit.Primary(env.T("ui.close"), nil, func() {
			dialog.Hide()
			linked()
		}))
	})
}
