package preview

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/linking"
	"nesso/ui/internal/look"
)

// notesShown is how many notes stand above the table; the rest are a click away.
const notesShown = 2

// view shows one outcome: its counts as tiles that filter the table under them.
type view struct {
	*page
	outcome
	filter report.Filter
	tiles  *fyne.Container
	search *widget.Entry
	table  *changes.Table
	// expectAgain is there only in a suspect preview.
	expectAgain *widget.Check
	// nightly is there only after a run.
	nightly fyne.CanvasObject
}

func newView(s *page, o outcome) *view {
	v := &view{page: s, outcome: o, tiles: kit.Tight(), table: changes.NewTable(s.subject, changes.Future)}
	if v.wrote() {
		v.table = changes.NewTable(s.subject, changes.Past)
	}
	v.table.Actions = v.rowActions
	v.search = s.env.Search(s.env.T("ui.preview.search"), func() { v.pick(v.filter) })
	v.pick(report.Filter{})
	return v
}

// wrote is false for a preview, and for a run that only counted.
func (v *view) wrote() bool { return v.ran && (v.Status == report.OK || v.Status == report.Failed) }

func (v *view) build() fyne.CanvasObject {
	body := kit.Frame(look.GapSmall+2, v.table.Table, v.tiles, v.notices(), v.table.Table, v.foot())
	title := kit.Spread(kit.Title(v.title(v.ran)).OneLine(), kit.Wide(240, v.search))
	return kit.PageWith(title, kit.Muted(v.subtitle()).OneLine(), body)
}

func (v *view) subtitle() string {
	env := v.env
	var parts []string
	if len(v.Files) > 0 {
		parts = append(parts, strings.Join(v.Files, ", "))
	}
	if v.Status != report.FileRejected && v.Status != report.Failed { // or the count would not be the file's
		parts = append(parts, env.Say(report.Say("ui.preview.rows").Count(v.Counts.Rows())))
	}
	if v.Bulk {
		parts = append(parts, env.T("ui.preview.lane_bulk"))
	} else if v.subject.Direction != rule.Outbound {
		parts = append(parts, env.T("ui.preview.lane_single"))
	}
	if v.Estimate != nil {
		parts = append(parts, v.Estimate.Brief(env.Lang))
	}
	if !v.ran {
		parts = append(parts, env.T("ui.preview.not_yet"))
	}
	return strings.Join(parts, " · ")
}

// pick shows the rows that pass a filter and the search.
func (v *view) pick(filter report.Filter) {
	env := v.env
	v.filter, filter.Search = filter, strings.TrimSpace(v.search.Text)
	kit.Set(v.tiles, v.countTiles()...)
	empty := env.T("ui.preview.no_match")
	if filter.Action == report.Unchanged {
		empty = env.T("ui.preview.unchanged_hint")
	} else if filter == (report.Filter{}) {
		empty = env.T("ui.preview.no_changes")
	}
	v.table.SetEmpty(kit.Centred(460, kit.Muted(empty).Centre()))
	v.table.ShowResult(v.Result, filter)
}

func (v *view) countTiles() []fyne.CanvasObject {
	c, in := v.Counts, v.subject.Direction != rule.Outbound
	closing := "ui.row.to_close"
	if v.wrote() {
		closing = "ui.tile.closed"
	}
	pending := "ui.row.to_close"
	if c.Close > 0 {
		pending = "ui.tile.close_pending"
	}
	var tiles []fyne.CanvasObject
	add := func(filter report.Filter, tone look.Tone, icon fyne.Resource, n int, code string) {
		selected := v.filter == filter
		if selected {
			filter = report.Filter{}
		}
		tiles = append(tiles, v.env.Count(tone, icon, n, v.env.T(code), selected, func() { v.pick(filter) }))
	}
	for _, tile := range []struct {
		action report.Action
		n      int
		code   string
		always bool
	}{
		{report.Create, c.Create, "ui.tile.create", in}, {report.Update, c.Update, "ui.tile.update", in},
		{report.Reopen, c.Reopen, "ui.tile.reopen", false}, {report.Unchanged, c.Unchanged, "ui.tile.unchanged", in},
		{report.Send, c.Send, "ui.tile.send", !in}, {report.Skip, c.Skip, "ui.tile.skip", !in},
		{report.Rejected, c.Reject, "ui.tile.reject", in}, {report.CellRejected, c.CellReject, "correct.tile", false},
		{report.Queue, c.Conflict, "ui.tile.conflict", in},
		{report.Close, c.Close, closing, in && c.ClosePending == 0},
		{report.ClosePending, c.ClosePending, pending, false},
		{report.Drift, c.Drift, "drift.tab", false},
		{report.WriteBack, c.WriteBack, "ui.tile.write_back", false},
	} {
		if tone, icon := changes.Look(tile.action); tile.always || tile.n > 0 {
			add(report.Filter{Action: tile.action}, tone, icon, tile.n, tile.code)
		}
	}
	if v.Cleared > 0 {
		add(report.Filter{Cleared: true}, look.Warn, theme.ContentClearIcon(), v.Cleared, "ui.tile.cleared")
	}
	if v.Warnings > 0 {
		add(report.Filter{Warned: true}, look.Warn, look.Warn.Icon(), v.Warnings, "ui.tile.warnings")
	}
	return tiles
}

func (v *view) notices() fyne.CanvasObject {
	env, all := v.env, kit.Stack(look.GapTiny+2)
	if v.ran && v.Status != report.Suspect {
		tone, text := verdict(env, v.outcome)
		all.Add(kit.NewNotice(tone, text, env.Remedies(*cmp.Or(v.Failure, &report.Message{}))...))
	}
	if len(v.Suspicions) > 0 {
		all.Add(v.suspectCard())
		return all // any more would leave the table no room
	}
	tone, notes := look.Info, v.Notes
	actions := env.Remedies(notes...)
	if v.Status == report.FileRejected {
		// Beside a remedy, the foot's button for the editor is enough.
		if tone = look.Bad; len(actions) == 0 && v.isOtherFile() {
			actions = append(actions, kit.Button(env.T("ui.home.new"), theme.ContentAddIcon(), v.startNew))
		} else if len(actions) == 0 || v.request.File != "" {
			actions = append(actions, v.mendMenu())
		}
		if first, ok := actions[0].(*widget.Button); ok && !v.ran {
			first.Importance = widget.HighImportance
		}
	}
	if len(notes) > notesShown {
		notes = notes[:notesShown]
		label := env.Say(report.Say("ui.preview.all_notes").Count(len(v.Notes)))
		actions = append(actions, kit.Subtle(label, nil, func() { env.Inform(label, env.Sentences(v.Notes)) }))
	}
	all.Add(kit.NewNotice(tone, env.Sentences(notes), actions...))
	if v.mendable != nil && !v.ran && v.Status == report.OK {
		remedies := env.Remedies(*v.mendable)
		if v.mendsFirst() {
			remedies[0].(*widget.Button).Importance = widget.HighImportance
		}
		all.Add(kit.NewNotice(look.Warn, v.subject.Say(*v.mendable), remedies...))
	}
	if v.linkable {
		link := kit.Button(env.T("alike.open_all"), nil, func() { v.compare("") })
		if v.linksFirst() {
			link.Importance = widget.HighImportance
		}
		all.Add(kit.NewNotice(look.Warn, env.T("ui.preview.linkable"), link))
	}
	return all
}

func (v *view) mostlyRejected() bool { return 2*v.Counts.Reject > v.Counts.Rows() }

// linksFirst is true for the first look at a CRM in use, where the mapping is right and most rows have a record.
func (v *view) linksFirst() bool {
	return v.linkable && v.mendable == nil && !v.ran && v.Status != report.FileRejected && v.mostlyRejected()
}

func (v *view) mendsFirst() bool {
	return v.mendable != nil && v.Status == report.OK && v.mostlyRejected()
}

func (v *view) mendMenu() fyne.CanvasObject {
	env := v.env
	if v.request.File == "" {
		return v.editButton()
	}
	return env.Menu(env.T("ui.preview.mend"),
		fyne.NewMenuItem(env.T("ui.home.edit"), v.edit),
		fyne.NewMenuItem(env.T("ui.preview.as_new"), v.startNew))
}

func (v *view) startNew() { v.env.Go.NewIntegration(v.request.File) }

// isOtherFile is true when a file that was picked lacks so many columns that no remedy is offered for them.
func (v *view) isOtherFile() bool {
	return v.request.File != "" && slices.ContainsFunc(v.Notes, func(m report.Message) bool {
		return m.Cause != nil && m.Cause.Is(report.MissingColumn)
	})
}

func (v *view) rowActions(row report.Row) []*widget.Button {
	if row.Reject != nil && row.Reject.MayExist() {
		return []*widget.Button{kit.Button(v.env.T("alike.open"), nil, func() { v.compare(row.Key) })}
	}
	var others []report.Record
	if linking.Possible(row.Reject) {
		others = row.Reject.Others
	} else if row.Action != report.Create || v.wrote() {
		return nil
	}
	return []*widget.Button{kit.Button(v.env.T("ui.link.one_button"), nil, func() {
		linking.One(v.env, v.subject, v.request.File, row.Key, others, v.preview)
	})}
}

func (v *view) compare(key string) {
	to, id, file := v.env.Go, v.request.ID, v.request.File
	if v.wrote() { // the rows are now rejects, and their file may have been moved
		to.LookAlikes(id, "", key, func() { to.ReviewList(id, report.RejectList, "") })
		return
	}
	to.LookAlikes(id, file, key, func() { to.Preview(id, file) })
}

func (v *view) foot() fyne.CanvasObject {
	env := v.env
	export := kit.Button(env.T("ui.export"), theme.DownloadIcon(), v.export)
	if v.ran {
		next := kit.Primary(env.T("ui.preview.to_home"), theme.HomeIcon(), env.Go.Home)
		if !v.wrote() || v.Failure != nil {
			next = kit.Primary(env.T("ui.preview.again"), theme.ViewRefreshIcon(), v.preview)
		} else if v.Counts.Reject+v.Counts.Conflict+v.Counts.ClosePending+v.NewDrift+v.NewCellRejects > 0 {
			next = kit.Primary(env.T("ui.home.review"), theme.NavigateNextIcon(), func() { env.Go.ReviewOf(v.request.ID) })
		}
		return kit.Spread(v.nightlyButton(), export, kit.Button(env.T("ui.preview.to_journal"), theme.HistoryIcon(), env.Go.Journal), next)
	}
	readMode := &widget.Check{Text: env.T("ui.preview.read_mode"), Checked: v.readMode, OnChanged: func(on bool) {
		env.Do(func(ctx context.Context) error { return env.App.Engine.SetReadMode(ctx, v.request.ID, on) }, func() {
			if !env.Left() {
				v.preview()
			}
		})
	}}
	edit, run := v.editButton(), kit.Button(env.T("ui.run_now"), theme.MediaPlayIcon(), env.Deliberate(v.runAsShown))
	switch {
	case len(v.Suspicions) > 0, v.Status == report.FileRejected, v.linksFirst(), v.mendsFirst(): // the notice has the answers, and Enter must not be a yes
	case v.mostlyRejected():
		edit.Importance = widget.HighImportance
	default:
		run.Importance = widget.HighImportance
	}
	return kit.Spread(kit.Row(readMode), edit, export, run)
}

func (v *view) export() {
	env, filter := v.env, v.filter
	filter.Search = strings.TrimSpace(v.search.Text)
	name := v.request.ID + env.App.Now().Format("-2006-01-02") + ".csv"
	env.Export(env.T("ui.preview.export_title"), name, func(ctx context.Context, w io.Writer) error {
		return app.ExportChanges(w, v.Result, filter, env.Lang, env.App.Labels(ctx, v.request.ID, env.Lang, app.LabelWait))
	})
}
