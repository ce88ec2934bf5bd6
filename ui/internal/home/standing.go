package home

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

func chips(env *screen.Env, standing report.Standing) fyne.CanvasObject {
	// A condition that is not here has its tone's icon.
	icons := map[report.Condition]fyne.Resource{
		report.IsDraft: theme.DocumentCreateIcon(), report.IsRunning: theme.ViewRefreshIcon(), report.IsLate: theme.HistoryIcon(),
		report.IsUndone: theme.ContentUndoIcon(), report.IsHalfUndone: theme.ContentUndoIcon(), report.IsPaused: theme.MediaPauseIcon(),
		report.IsStopped: theme.MediaStopIcon(), report.IsReadMode: theme.VisibilityIcon(), report.IsArrived: theme.FileIcon(),
	}
	all := kit.Flow()
	for _, mark := range standing.Marks {
		all.Add(kit.Chip(screen.GradeTone(mark.Grade), icons[mark.Condition], env.Say(mark.Word)))
	}
	return all
}

// sentences has each part that stands for a list as a link to it.
func (c card) sentences(env *screen.Env, standing report.Standing) fyne.CanvasObject {
	all := kit.Stack(look.GapTiny)
	for _, sentence := range standing.Sentences {
		line := kit.Flow(kit.Body(sentence.Opening(env.Wording(nil), env.App.Now())))
		for i, part := range sentence.Parts {
			stop := ","
			if i == len(sentence.Parts)-1 {
				stop = "."
			}
			if part.List == "" {
				line.Add(kit.Body(env.Say(part.Words) + stop))
			} else {
				line.Add(kit.Link(env.Say(part.Words)+stop, func() { c.open(env, part) }))
			}
		}
		all.Add(line)
	}
	return all
}

func (c card) open(env *screen.Env, part report.Part) {
	switch part.List {
	case report.EntryList:
		env.Go.Entry(part.Entry)
	case report.WarningList:
		c.showWarnings(env, part.Entry)
	case report.JournalList:
		env.Go.Journal()
	case report.PreviewList:
		env.Go.Preview(c.State.ID, "")
	default:
		env.Go.ReviewList(c.State.ID, part.List, "")
	}
}

// toReview gives the first part that leads to something for a person to look at.
func toReview(standing report.Standing) (report.Part, bool) {
	for _, sentence := range standing.Sentences {
		for _, part := range sentence.Parts {
			if !slices.Contains([]report.List{"", report.EntryList, report.JournalList, report.PreviewList}, part.List) {
				return part, true
			}
		}
	}
	return report.Part{}, false
}

// showWarnings lists the rows that an entry warned of. Each leads to its customer.
func (c card) showWarnings(env *screen.Env, entry int64) {
	var label func(string) string
	screen.Load(env, func(ctx context.Context) ([]report.Run, error) {
		label = env.App.Labels(ctx, c.State.ID, env.Lang, changes.Briefly).Of
		return env.App.Engine.Journal(ctx, engine.JournalFilter{Entry: entry})
	}, func(runs []report.Run, err error) {
		if env.ShowError(err); len(runs) == 0 {
			return
		}
		var dialog *widget.PopUp
		list := kit.Stack(look.GapSmall, kit.Muted(env.T("ui.home.warnings_hint")))
		for _, m := range runs[0].Messages {
			switch key := m.Args["key"]; {
			case m.Is(report.RowWarned):
				line := kit.Spread(kit.Body(env.Wording(label).Say(m)), kit.Icon(look.Quiet, theme.NavigateNextIcon(), 18))
				list.Add(kit.NewTile(kit.Inset(look.Gap, look.GapSmall, line), func() {
					dialog.Hide()
					env.Go.Customer(c.State.ID, key)
				}))
			case m.Is(report.MoreWarned):
				list.Add(kit.Muted(env.Say(m)))
			}
		}
		dialog = env.Offer(env.T("ui.home.warnings"), list)
	})
}
