// Package linking has the dialogs that join a row of the source to a record that Espo already has.
package linking

import (
	"context"
	"slices"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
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
func One(env *screen.Env, subject *changes.Subject, key string, suggested []report.Record, linked func()) {
	c := &chooser{env: env, subject: subject, suggested: suggested, fault: kit.NewNotice(look.Bad, "")}
	c.search = env.Search(env.T("ui.link.search"), c.find)
	c.table = screen.NewTable(env, kit.Col{Title: env.T("ui.link.record"), Weight: 3}, kit.Col{Title: env.T("ui.link.key_now"), Weight: 2})
	c.table.SetEmpty(kit.Centred(400, kit.Muted(env.T("ui.link.none_found")).Centre()))
	c.link = kit.Primary(env.T("ui.link.yes"), nil, func() {
		write(env, subject.ID, []report.Pair{{Key: key, RecordID: c.chosen.ID}}, linked)
	})
	// Two records may share a name, and only their pages tell them apart.
	c.open = kit.Button(subject.OpenLabel(), nil, func() { subject.Open(c.chosen.ID, c.chosen.Name) })
	content := kit.Column(kit.Muted(env.T("ui.link.about")), kit.Spread(c.search, c.open), c.fault, kit.Tall(230, c.table))
	env.AskWide(env.Say(report.Say("ui.link.title").With("key", key)), content, c.link)
	if len(suggested) == 1 {
		c.chosen = suggested[0]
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

// Matching shows the rows that match one record each, and what the next run would overwrite, and links them
// after a yes. file is one that is being previewed where it is, or empty.
func Matching(env *screen.Env, subject *changes.Subject, file string, linked func()) {
	screen.Work(env, env.T("ui.link.looking"), func(ctx context.Context, progress func(report.Progress)) (*engine.Result, error) {
		options := env.RunOptions(progress)
		options.File = file
		return env.App.Engine.PreviewLinks(ctx, subject.ID, options)
	}, func(result *engine.Result, err error) {
		if err == nil && result.Failure != nil {
			err = *result.Failure
		}
		if err != nil || len(result.Pairs) == 0 {
			if env.ShowError(err); err == nil {
				env.Inform(env.T("ui.link.matching"), env.T("ui.link.no_pairs"))
			}
			env.Discard(result)
			return
		}
		count := len(result.Pairs)
		changes.Confirm(subject, result, env.T("ui.link.matching"), env.Say(report.Say("ui.link.pairs").Count(count)),
			env.Say(report.Say("ui.link.yes_count").Count(count)), func() { write(env, subject.ID, result.Pairs, linked) })
	})
}

func write(env *screen.Env, id string, pairs []report.Pair, linked func()) {
	screen.Work(env, env.T("step.linking"), func(ctx context.Context, progress func(report.Progress)) (int, error) {
		return env.App.Engine.Link(ctx, id, pairs, env.RunOptions(progress))
	}, func(count int, err error) {
		env.ShowError(err)
		env.Go.Refresh()
		if count > 0 {
			env.Toast(env.Say(report.Say("link.done").Count(count)))
			linked()
		}
	})
}
