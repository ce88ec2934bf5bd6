package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
)

func statusLook(status report.Status) (Tone, fyne.Resource) {
	switch status {
	case report.OK:
		return Good, Good.Icon()
	case report.Running:
		return Info, theme.ViewRefreshIcon()
	case report.ReadMode:
		return Info, theme.VisibilityIcon()
	case report.Held:
		return Warn, theme.MediaStopIcon()
	}
	return Bad, Bad.Icon()
}

// StatusChip tells how a run ended.
func (e *Env) StatusChip(status report.Status) fyne.CanvasObject {
	tone, icon := statusLook(status)
	return Chip(tone, icon, e.Say(status.Label()))
}

// RunStatus is the tone, the icon and the word for how a run of the journal ended.
func (e *Env) RunStatus(run report.Run) (Tone, fyne.Resource, string) {
	if run.Cancelled {
		return Warn, theme.MediaStopIcon(), e.T("ui.journal.cancelled")
	}
	tone, icon := statusLook(run.Status)
	return tone, icon, e.Say(run.Status.Label())
}

// OnOff tells the state of one of the four switches.
func (e *Env) OnOff(on bool) fyne.CanvasObject {
	if on {
		return Chip(Good, nil, e.T("handover.switch.on"))
	}
	return Chip(Quiet, nil, e.T("handover.switch.off"))
}

// FieldLabel is a field's label for a narrow column. "Billing Address: City" becomes "City (Billing Address)",
// so that what tells one part from another is not what gets cut.
func FieldLabel(field report.Field) string {
	if whole, part, found := strings.Cut(field.Label, ": "); found {
		return part + " (" + whole + ")"
	}
	return field.Label
}
