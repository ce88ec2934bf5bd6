package desktop

import (
	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// Refuse fills a window with why the data folder cannot be opened, since a double click has no console to say it in.
func Refuse(window fyne.Window, lang report.Language, why error) {
	fyne.CurrentApp().Settings().SetTheme(look.Theme(""))
	say := func(code string) string { return report.Say(code).In(lang) }
	text := report.Explain(why).In(lang) + "\n\n" + say("ui.refuse.hint")
	page := kit.Empty(look.Bad.Icon(), say("ui.refuse.title"), text, kit.Primary(say("ui.quit.yes"), nil, window.Close))
	window.SetContent(kit.AtLeast(fyne.NewSize(620, 400), page))
}
