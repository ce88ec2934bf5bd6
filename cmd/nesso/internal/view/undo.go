package view

import (
	"nesso/engine"
	"nesso/engine/report"
)

// UndoKeys is the JSON of an undo or a rewind.
func (p *Printer) UndoKeys(kind report.RunKind, u report.Undo) Object {
	keys := Object{"restored": u.Restored, "kept": u.Kept, "created": u.Created}
	for key, count := range map[string]int{"reopened": u.Reopened, "duplicates": u.Duplicates, "refused": u.Refused} {
		if count > 0 {
			keys[key] = count
		}
	}
	if kind == report.RewindRun {
		keys["withdrawn"] = u.Withdrawn
	}
	if len(u.Notes) > 0 {
		keys["notes"] = p.Texts(u.Notes...)
	}
	return keys
}

// UndoPreview prints all that an undo or a rewind would do.
func (p *Printer) UndoPreview(title report.Message, kind report.RunKind, result *engine.Result) error {
	if p.json {
		keys := p.UndoKeys(kind, result.Undo)
		if result.Estimate != nil {
			keys["estimate"] = estimateOf(result.Estimate)
		}
		return p.stream(keys, part{"changes", changesOf(result)})
	}
	p.Screen.Heading(p.Text(title))
	return p.Forecast(kind, result, true)
}

// Forecast says what an undo or a rewind would do, with all its changes or the first few.
func (p *Printer) Forecast(kind report.RunKind, result *engine.Result, everything bool) error {
	p.Say(result.Notes...)
	p.Say(result.Undo.Forecast(kind)...)
	return p.Rows(result, everything)
}
