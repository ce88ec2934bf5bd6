package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// Search is an entry that calls changed once typing has paused.
func (e *Env) Search(placeholder string, changed func()) *widget.Entry {
	entry, later := kit.Entry(placeholder), e.Debounce(changed)
	entry.ActionItem = kit.Inset(look.GapTiny+2, 0, widget.NewIcon(look.Quiet.Paint(theme.SearchIcon())))
	entry.OnChanged = func(string) { later() }
	entry.OnSubmitted = func(string) { changed() } // or Enter would press the screen's main button
	return entry
}

// Select makes a drop-down whose placeholder is in the window's language. changed may be nil.
func (e *Env) Select(options []string, changed func(string)) *kit.Select {
	return kit.NewSelect(e.T("ui.choose"), options, changed)
}

// Menu is a button that drops a list of things to do.
func (e *Env) Menu(text string, items ...*fyne.MenuItem) *widget.Button {
	button := kit.Button(text, theme.MenuDropDownIcon(), nil)
	button.IconPlacement = widget.ButtonIconTrailingText
	button.OnTapped = func() {
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), e.Window.Canvas())
		menu.ShowAtRelativePosition(fyne.NewPos(button.Size().Width-menu.MinSize().Width, button.Size().Height+look.GapTiny), button)
	}
	return button
}

// Count is a tile with a number over a word.
func (e *Env) Count(tone look.Tone, icon fyne.Resource, n int, word string, selected bool, tapped func()) fyne.CanvasObject {
	if n == 0 {
		tone = look.Quiet
	}
	// A long number takes the icon's room, and then a smaller size, since it must never be cut.
	number := kit.Spread(kit.Title(e.Lang.Number(n)).In(tone).Unwrapped())
	if n < 1_000 {
		number.Add(kit.Icon(tone, icon, 16))
	} else if n >= 10_000 {
		number = kit.Row(kit.Heading(e.Lang.Number(n)).In(tone).Unwrapped())
	}
	content := kit.Inset(look.GapSmall+2, look.GapSmall, kit.Stack(0, kit.Tall(30, number), kit.Caption(word)))
	tile := kit.NewTile(content, tapped)
	tile.Select(selected)
	return tile
}
