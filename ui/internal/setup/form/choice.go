package form

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Option is a stored value and the words for it.
type Option struct{ Value, Label string }

// Plain makes options that are shown as they are stored.
func Plain(values ...string) []Option {
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{value, value}
	}
	return options
}

// Coded makes options from pairs of a value and a message code.
func Coded(env *screen.Env, pairs ...string) []Option {
	var options []Option
	for pair := range slices.Chunk(pairs, 2) {
		options = append(options, Option{pair[0], env.T(pair[1])})
	}
	return options
}

// Choice is a drop-down. A current value that is not among the options joins them, so that it is never lost.
func (f *Form) Choice(options []Option, current string, set func(string)) fyne.CanvasObject {
	return f.ChoiceOr("ui.choose", options, current, set)
}

// ChoiceOr is a Choice with the code of what it says while it has no options.
func (f *Form) ChoiceOr(none string, options []Option, current string, set func(string)) fyne.CanvasObject {
	isCurrent := func(o Option) bool { return o.Value == current }
	if current != "" && !slices.ContainsFunc(options, isCurrent) {
		options = append(slices.Clone(options), Option{current, current})
	}
	labels := make([]string, len(options))
	for i, option := range options {
		// A Select knows its options by their words alone.
		if labels[i] = option.Label; slices.Contains(labels[:i], option.Label) {
			labels[i] += " (" + option.Value + ")"
		}
	}
	choice := f.env.Select(labels, nil)
	if len(options) == 0 {
		choice.PlaceHolder = f.env.T(none)
		choice.Disable()
	}
	if i := slices.IndexFunc(options, isCurrent); i >= 0 {
		choice.Selected = labels[i]
	}
	choice.OnChanged = func(string) {
		if i := choice.SelectedIndex(); i >= 0 && options[i].Value != current {
			current = options[i].Value
			set(current)
			f.changed()
		}
	}
	return choice
}

// Pick is a Choice that edits a text.
func (f *Form) Pick(options []Option, value *string) fyne.CanvasObject {
	return f.Choice(options, *value, func(chosen string) { *value = chosen })
}

// Several edits a list, with an input for each entry. It always shows least of them; add is the code of the
// button for one more.
func (f *Form) Several(values *[]string, least int, add string, input func(current string, set func(string)) fyne.CanvasObject) fyne.CanvasObject {
	shown := slices.Clone(*values)
	for len(shown) < least {
		shown = append(shown, "")
	}
	store := func() { *values = slices.DeleteFunc(slices.Clone(shown), func(v string) bool { return v == "" }) }
	box := kit.Stack(look.GapTiny)
	var draw func()
	draw = func() {
		var lines []fyne.CanvasObject
		for i, value := range shown {
			remove := kit.Subtle("", theme.CancelIcon(), func() {
				shown = slices.Delete(shown, i, i+1)
				store()
				draw()
				f.changed()
			})
			remove.Hidden = len(shown) <= least
			lines = append(lines, kit.Spread(input(value, func(v string) { shown[i] = v; store() }), remove))
		}
		kit.Set(box, append(lines, kit.Row(kit.Subtle(f.env.T(add), theme.ContentAddIcon(), func() {
			shown = append(shown, "")
			draw()
		})))...)
	}
	draw()
	return box
}

// SeveralOf is Several with a drop-down for each entry.
func (f *Form) SeveralOf(values *[]string, add string, options []Option) fyne.CanvasObject {
	return f.Several(values, 0, add, func(current string, set func(string)) fyne.CanvasObject {
		return f.Choice(options, current, set)
	})
}

// Fold is a card that opens on a click, for what few people need. The summary says what is inside.
func Fold(title, summary string, open bool, objects ...fyne.CanvasObject) fyne.CanvasObject {
	arrow := widget.NewIcon(nil)
	body := kit.Stack(0, kit.Line(), kit.Inset(look.Gap+2, look.Gap, kit.Column(objects...)))
	var card *kit.Panel
	show := func() {
		kit.ShowIf(open, body)
		if arrow.Resource = theme.MenuExpandIcon(); open {
			arrow.Resource = theme.MenuDropDownIcon()
		}
		card.Refresh()
	}
	head := kit.NewItem(kit.Inset(look.Gap-2, 10, kit.Lead(arrow, kit.Lead(kit.Strong(title).Unwrapped(), kit.Muted(summary).OneLine()))), func() {
		open = !open
		show()
	})
	card = kit.Sheet(kit.Inset(1, 1, kit.Stack(0, head, body)))
	show()
	return card
}

// ShowMenu opens a menu under an object.
func ShowMenu(env *screen.Env, under fyne.CanvasObject, items ...*fyne.MenuItem) {
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), env.Window.Canvas(), fyne.NewPos(0, under.Size().Height), under)
}

// Answer is one of a few things to choose among, with a sentence about it. Icon may be nil.
type Answer struct {
	Icon         fyne.Resource
	Title, About string
	// Current marks the one that holds now.
	Current bool
	Chosen  func()
}

// AskOne shows a tile for each answer, under a hint that may be empty.
func AskOne(env *screen.Env, title, hint string, answers ...Answer) {
	var dialog *widget.PopUp
	tiles := kit.Stack(look.GapSmall, kit.Muted(hint))
	for _, answer := range answers {
		words := kit.Stack(2, kit.Strong(answer.Title), kit.Caption(answer.About))
		if answer.Icon != nil {
			words = kit.Lead(kit.Icon(look.Info, answer.Icon, 26), words)
		}
		tile := kit.NewTile(kit.Inset(look.Gap, 10, words), func() {
			dialog.Hide()
			answer.Chosen()
		})
		tile.Select(answer.Current)
		tiles.Add(tile)
	}
	dialog = env.Ask(title, tiles)
}
