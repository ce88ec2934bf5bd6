package changes

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
)

// Confirm shows what an undo or a rewind would change and asks for a yes. Either answer closes the result's rows.
func Confirm(s *Subject, result *engine.Result, title, text, yes string, confirmed func()) {
	env := s.env
	table := NewTable(s, back)
	table.SetEmpty(kit.Centred(400, kit.Muted(env.T("ui.row.no_fields")).Centre()))
	table.ShowResult(result, report.Filter{})
	var dialog *widget.PopUp
	dismiss := func() {
		dialog.Hide()
		env.Discard(result)
	}
	buttons := []fyne.CanvasObject{kit.Button(env.T("ui.not_now"), nil, dismiss), kit.Primary(yes, nil, func() {
		dismiss()
		confirmed()
	})}
	dialog = env.WideDialog(title, kit.Column(kit.Body(text), kit.Tall(300, table.Table)), buttons...)
}
