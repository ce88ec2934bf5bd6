package shell

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// searchField hands what is typed to the search screen, which has a field of its own to go on in.
func (s *Shell) searchField() fyne.CanvasObject {
	field := kit.Entry(s.env.T("find.field"))
	field.ActionItem = kit.Inset(look.GapTiny+2, 0, widget.NewIcon(look.Quiet.Paint(theme.SearchIcon())))
	field.OnSubmitted = func(text string) {
		field.SetText("")
		s.Find(text)
	}
	return field
}
