package editor

import (
	"slices"

	"fyne.io/fyne/v2"

	"nesso/engine"
	"nesso/engine/report"
)

// remedies gives the buttons of the mends that some messages offer. The other remedies would leave the editor.
func (e *editor) remedies(messages ...report.Message) (buttons []fyne.CanvasObject) {
	for _, remedy := range slices.DeleteFunc(report.Remedies(messages...), func(r report.Remedy) bool { return !r.IsMend() }) {
		buttons = append(buttons, e.env.RemedyButton(remedy))
	}
	return buttons
}

// mend makes a remedy's change in what is being edited, and tries the first rows again.
func (e *editor) mend(remedy report.Remedy) {
	in, conn, err := engine.Mended(remedy, e.edited.in, e.edited.conn)
	if e.env.ShowErrorIn(e.fault, err); err != nil {
		return
	}
	e.edited.in = in
	e.sampler.Use(conn)
	e.show(e.step)
	e.tryRows()
}
