package preview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/editor"
)

// nightlyButton keeps the offer within reach after a "Not now".
func (v *view) nightlyButton() fyne.CanvasObject {
	v.nightly = kit.Button(v.env.T("nightly.button"), theme.CalendarIcon(), v.askNightly)
	kit.ShowIf(v.byHand != app.NoOffer, v.nightly)
	return kit.Row(v.nightly)
}

func (v *view) askNightly() { editor.AskNightly(v.env, v.request.ID, v.Summary, v.nightly.Hide) }
