package home

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
)

// suspectCard has three answers. The main one is to move the keys of a recoded list, and otherwise to look closer.
func (c card) suspectCard(env *screen.Env) fyne.CanvasObject {
	id := c.State.ID
	q := suspect.Question{Env: env, ID: id, Kind: c.Kind, Shown: c.State.Shown, Suspicions: c.State.Suspicions, Reasons: c.Reasons}
	preview := func() { env.Go.Preview(id, c.State.ShownFile) }
	if c.State.ShownCheck {
		preview = func() { env.Go.Check(id, c.State.ShownFile) }
	}
	var main fyne.CanvasObject = kit.Primary(env.T("suspect.ui.see_changes"), theme.VisibilityIcon(), preview)
	if q.IsRecoded() {
		main = q.RecodeButton(preview)
	}
	accept := q.AcceptButton(func(expectAgain bool) { env.Go.Accept(id, q.Shown, expectAgain) })
	return q.Card(env.T("suspect.waits"), q.SetAsideButton(func() {}), accept, main)
}
