package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
)

// StatusLook is the tone and the icon that go with a run's status.
func StatusLook(status report.Status) (Tone, fyne.Resource) {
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
	tone, icon := StatusLook(status)
	return Chip(tone, icon, e.Say(status.Label()))
}

// Counts says the counts that are not zero, such as "12 new · 31 changed". It is empty when all are.
func (e *Env) Counts(c report.Counts) string {
	var parts []string
	for _, count := range []struct {
		code string
		n    int
	}{
		{"count.create", c.Create}, {"count.update", c.Update}, {"count.reopen", c.Reopen}, {"count.send", c.Send},
		{"count.reject", c.Reject}, {"count.conflict", c.Conflict}, {"count.close", c.Close},
		{"count.close_pending", c.ClosePending}, {"count.write_back", c.WriteBack},
		{"count.skip", c.Skip}, {"count.unchanged", c.Unchanged},
	} {
		if count.n > 0 {
			parts = append(parts, e.Say(report.Say(count.code).Count(count.n)))
		}
	}
	return strings.Join(parts, " · ")
}

// FieldLabel is a field's label for a narrow column. "Billing Address: City" becomes "City (Billing Address)",
// so that what tells one part from another is not what gets cut.
func FieldLabel(field report.Field) string {
	if whole, part, found := strings.Cut(field.Label, ": "); found {
		return part + " (" + whole + ")"
	}
	return field.Label
}

// Sentences says several messages, one a line.
func (e *Env) Sentences(messages []report.Message) string {
	lines := make([]string, len(messages))
	for i, m := range messages {
		lines[i] = e.Say(m)
	}
	return strings.Join(lines, "\n")
}
