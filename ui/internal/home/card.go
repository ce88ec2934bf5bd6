package home

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
)

// card is one integration's state, with its runs newest first.
type card struct {
	State      report.IntegrationState
	Rule       rule.Integration
	Kind       rule.Kind
	TakesFiles bool
	Folder     string
	Runs       []report.Run
	// Trouble says why the last run went wrong.
	Trouble string
	// Reasons say why a suspect input waits.
	Reasons []suspect.Reason
}

func (c card) draw(env *screen.Env) fyne.CanvasObject {
	if c.State.Draft {
		resume := kit.Button(env.T("ui.home.finish_draft"), nil, func() { env.Go.EditIntegration(c.State.ID) })
		return kit.Card("", kit.Spread(kit.Stack(look.GapTiny, kit.Heading(c.State.Name).OneLine(), kit.Row(c.chips(env)...)), resume))
	}
	last := env.T("ui.home.never")
	if !c.State.LastSuccess.IsZero() {
		last = env.When(c.State.LastSuccess)
	}
	counts := cmp.Or(c.State.LastCounts.Line(c.State.LastCleared, env.Lang), "—")
	if c.State.LastTakenBack.Any() {
		counts += " · " + env.Say(c.State.LastTakenBack.Sentence())
	}
	facts := kit.Stack(0,
		kit.Even(kit.Fact(env.T("ui.home.last_success"), last), kit.Fact(env.T("ui.home.next_run"), c.next(env)), chart(env, c.Runs)),
		kit.Fact(env.T("ui.home.last_counts"), counts))
	head := kit.Spread(kit.Stack(look.GapTiny, kit.Heading(c.State.Name).OneLine(), kit.Row(c.chips(env)...)), c.buttons(env)...)
	return kit.Card("", head, facts, c.notices(env))
}

func (c card) chips(env *screen.Env) []fyne.CanvasObject {
	var chips []fyne.CanvasObject
	add := func(when bool, tone look.Tone, icon fyne.Resource, code string) {
		if when {
			chips = append(chips, kit.Chip(tone, icon, env.T(code)))
		}
	}
	s := c.State
	add(s.Draft, look.Quiet, theme.DocumentCreateIcon(), "ui.home.draft")
	switch {
	case s.Draft:
		return chips
	case s.Running:
		chips = append(chips, env.StatusChip(report.Running))
	case len(s.Suspicions) > 0:
		chips = append(chips, env.StatusChip(report.Suspect))
	case c.cancelled():
		chips = append(chips, kit.Chip(env.RunStatus(c.Runs[0])))
	case s.LastStatus == "":
		add(true, look.Quiet, nil, "ui.home.never_run")
	case s.Unwritten:
		add(true, look.Warn, look.Warn.Icon(), "ui.home.unwritten")
	case s.LastStatus == report.OK:
		stands := !s.Late && !s.LastTakenBack.Any() && s.NewDrift == 0
		waits := c.needsReview() || len(s.Untaken) > 0
		add(stands && !waits, look.Good, nil, "ui.home.all_well")
		add(stands && waits, look.Warn, look.Warn.Icon(), "ui.home.to_review")
		add(s.NewDrift > 0, look.Warn, theme.AccountIcon(), "drift.tab")
	case s.LastStatus != report.ReadMode || !s.ReadMode:
		chips = append(chips, env.StatusChip(s.LastStatus))
	}
	if s.LastTakenBack.Any() {
		chips = append(chips, kit.Chip(env.TakenBack(s.LastTakenBack)))
	}
	add(s.Late, look.Bad, theme.HistoryIcon(), "ui.home.late")
	add(s.Paused, look.Warn, theme.MediaPauseIcon(), "ui.home.paused")
	add(s.ReadMode, look.Info, theme.VisibilityIcon(), "status.read_mode")
	return chips
}

// needsReview leaves out the rejected cells that a person has been told of before.
func (c card) needsReview() bool {
	return c.State.Conflicts+c.State.Closes+c.State.Rejects+c.State.NewCellRejects > 0
}

func (c card) cancelled() bool {
	return c.State.LastStatus == report.Failed && len(c.Runs) > 0 && c.Runs[0].Cancelled
}

func (c card) next(env *screen.Env) string {
	switch next := c.State.NextRun; {
	case c.State.Paused:
		return env.T("ui.home.next_paused")
	case next.IsZero():
		return env.Say(c.Rule.When(c.Kind))
	case next.After(env.App.Now()):
		return env.When(next)
	}
	return env.T("ui.home.next_due")
}

func (c card) buttons(env *screen.Env) []fyne.CanvasObject {
	id, s := c.State.ID, c.State
	var items []*fyne.MenuItem
	add := func(when bool, code string, action func()) {
		if when {
			items = append(items, fyne.NewMenuItem(env.T(code), action))
		}
	}
	set := func(change func(context.Context, string, bool) error, on bool) func() {
		return func() { env.Do(func(ctx context.Context) error { return change(ctx, id, on) }, nil) }
	}
	add(c.TakesFiles, "ui.home.preview_file", func() {
		env.OpenFile(env.T("ui.home.choose_title"), screen.DataFiles, func(path string) { env.Go.Preview(id, path) })
	})
	add(c.Rule.Direction != rule.Outbound, "kind.check", func() { env.Go.Check(id, "") })
	add(c.Rule.Direction == rule.Outbound, "ui.home.resend", func() { env.Go.Check(id, "") })
	add(!s.Paused, "ui.home.pause", set(env.App.Engine.SetPaused, true))
	add(s.Paused, "ui.home.resume", set(env.App.Engine.SetPaused, false))
	add(!s.ReadMode, "ui.home.read_mode_on", set(env.App.Engine.SetReadMode, true))
	add(s.ReadMode, "ui.home.read_mode_off", set(env.App.Engine.SetReadMode, false))
	add(c.Rule.Direction != rule.Outbound, "suspect.ui.learned", func() { suspect.ShowLearned(env, id) })
	add(true, "ui.home.edit", func() { env.Go.EditIntegration(id) })

	run := kit.Button(env.T("ui.run_now"), theme.MediaPlayIcon(), func() { env.Go.Run(id) })
	kit.EnableIf(!s.Running, run)
	preview := kit.Button(env.T("ui.preview"), theme.VisibilityIcon(), func() { env.Go.Preview(id, "") })
	return []fyne.CanvasObject{preview, run, env.Menu(env.T("ui.more"), items...)}
}

func (c card) notices(env *screen.Env) fyne.CanvasObject {
	s, all := c.State, kit.Stack(look.GapTiny+2)
	switch {
	case s.Running:
	case c.cancelled():
		all.Add(kit.NewNotice(look.Warn, env.T("ui.home.cancelled")))
	case s.Unwritten:
		all.Add(kit.NewNotice(look.Warn, env.T("suspect.unwritten")))
	case s.LastStatus == report.Failed || s.LastStatus == report.FileRejected:
		buttons := append(env.Remedies(c.lastWords().Messages...), kit.Button(env.T("ui.preview.to_journal"), nil, env.Go.Journal))
		all.Add(kit.NewNotice(look.Bad, cmp.Or(c.Trouble, env.T("ui.home.went_wrong")), buttons...))
	}
	if len(c.Reasons) > 0 && !s.Running {
		all.Add(c.suspectCard(env))
	}
	if len(s.Untaken) > 0 {
		all.Add(c.untakenNotice(env))
	}
	for _, left := range s.LeftFiles {
		all.Add(kit.NewNotice(look.Info, env.Say(left)))
	}
	if s.Late && c.Rule.Expect != nil {
		all.Add(kit.NewNotice(look.Bad, env.Say(report.Say("ui.home.late_why").Because(c.Rule.Expect.Describe()))))
	}
	if s.ReadMode && c.Rule.ReadHours != "" {
		all.Add(kit.NewNotice(look.Info, env.Say(report.Say("ui.home.read_hours").With("hours", c.Rule.ReadHours))))
	}
	if s.NewDrift > 0 {
		all.Add(kit.NewNotice(look.Warn, env.Say(report.Say("drift.new").Count(s.NewDrift)), kit.Button(env.T("ui.home.review"), nil, func() { env.Go.ReviewList(s.ID, report.DriftList) })))
	}
	if waiting := (report.Counts{Conflict: s.Conflicts, ClosePending: s.Closes, Reject: s.Rejects, CellReject: s.CellRejects}).In(env.Lang); waiting != "" {
		review := kit.Button(env.T("ui.home.review"), nil, func() { env.Go.ReviewOf(s.ID) })
		tone := look.Warn
		if !c.needsReview() {
			tone = look.Quiet
		}
		all.Add(kit.NewNotice(tone, env.Say(report.Say("ui.home.waiting").With("what", waiting)), review))
	}
	return all
}

// lastWords is the last run with only its closing sentences, when it went wrong. An entry that has text alone
// is left to the journal, since that text may have been written for a terminal.
func (c card) lastWords() report.Run {
	// A rejected file has its cause, and then that nothing was closed.
	count := map[report.Status]int{report.Failed: 1, report.FileRejected: 2}[c.State.LastStatus]
	if len(c.Runs) == 0 || c.Runs[0].Status != c.State.LastStatus {
		return report.Run{}
	}
	run := c.Runs[0]
	first := max(0, len(run.Lines)-count)
	run.Lines, run.Messages = run.Lines[first:], run.Messages[first:]
	if slices.ContainsFunc(run.Messages, func(m report.Message) bool { return m.Code == "" }) {
		return report.Run{}
	}
	return run
}
