package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

func statusLook(status report.Status) (look.Tone, fyne.Resource) {
	switch status {
	case report.OK:
		return look.Good, look.Good.Icon()
	case report.Running:
		return look.Info, theme.ViewRefreshIcon()
	case report.ReadMode:
		return look.Info, theme.VisibilityIcon()
	case report.Suspect:
		return look.Warn, look.Warn.Icon()
	case report.Held:
		return look.Warn, theme.MediaStopIcon()
	}
	return look.Bad, look.Bad.Icon()
}

// GradeTone is the colour of a grade.
func GradeTone(grade report.Grade) look.Tone {
	return map[report.Grade]look.Tone{report.Well: look.Good, report.Noted: look.Info, report.Waits: look.Warn, report.Wrong: look.Bad}[grade]
}

// RunStatus is the tone, the icon and the word for how a run of the journal ended.
func (e *Env) RunStatus(run report.Run) (look.Tone, fyne.Resource, string) {
	if back := run.TakenBack; back.Any() {
		return e.TakenBack(run.TakenBack)
	}
	if run.Cancelled {
		return look.Warn, theme.MediaStopIcon(), e.T("ui.journal.cancelled")
	}
	if run.Status == report.OK && run.Counts.Reject > 0 {
		return look.Warn, look.Warn.Icon(), e.T("ui.journal.with_rejects")
	}
	tone, icon := statusLook(run.Status)
	return tone, icon, e.Say(run.Outcome())
}

// TakenBack is the tone, the icon and the word for a run that has been undone or rewound.
func (e *Env) TakenBack(taken report.TakenBack) (look.Tone, fyne.Resource, string) {
	return look.Warn, theme.ContentUndoIcon(), e.Say(taken.Word())
}

// OnOff tells the state of one of the four switches.
func (e *Env) OnOff(on bool) fyne.CanvasObject {
	if on {
		return kit.Chip(look.Good, nil, e.T("handover.switch.on"))
	}
	return kit.Chip(look.Quiet, nil, e.T("handover.switch.off"))
}
