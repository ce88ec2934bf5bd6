package screen

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

const (
	dialogWidth     = 580
	wideDialogWidth = 860
	dialogMargin    = 40 // the least room between a dialog and the window's edge
)

// Dialog shows content over the window, with buttons at its foot, the main one last. It grows with its content,
// which scrolls when the window is too small. The buttons close it themselves, with Hide.
func (e *Env) Dialog(title string, content fyne.CanvasObject, buttons ...fyne.CanvasObject) *widget.PopUp {
	return e.showDialog(dialogWidth, title, content, buttons)
}

// WideDialog is a Dialog with room for a table, which should be given a height with Tall.
func (e *Env) WideDialog(title string, content fyne.CanvasObject, buttons ...fyne.CanvasObject) *widget.PopUp {
	return e.showDialog(wideDialogWidth, title, content, buttons)
}

func (e *Env) showDialog(width float32, title string, content fyne.CanvasObject, buttons []fyne.CanvasObject) *widget.PopUp {
	const sides = look.Gap + 4
	content = kit.Inset(sides, 1, content) // inside the scroll, whose bar then keeps off it
	scroll := kit.Scroll(content)
	frame := kit.Inset(0, look.Gap, kit.Frame(look.Gap, scroll, kit.Inset(sides, 0, kit.Heading(title)), scroll, kit.Inset(sides, 0, kit.Right(buttons...))))
	fit := dialogLayout{e.Window.Canvas(), width, content, scroll}
	body := container.New(fit, kit.Ringed(frame))
	body.Resize(fit.MinSize(body.Objects))
	dialog := widget.NewModalPopUp(body, e.Window.Canvas())
	dialog.Show()
	return dialog
}

// dialogLayout makes a dialog as tall as its content, within the window.
type dialogLayout struct {
	canvas          fyne.Canvas
	width           float32
	content, scroll fyne.CanvasObject
}

func (d dialogLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	room := d.canvas.Size().SubtractWidthHeight(2*dialogMargin, 2*dialogMargin)
	height := objects[0].MinSize().Height - d.scroll.MinSize().Height + d.content.MinSize().Height
	return fyne.NewSize(d.width, height+1).Min(room)
}

func (dialogLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Escape presses the open dialog's way out or, where no dialog is open, the Back button of a screen.
func (e *Env) Escape(screen fyne.CanvasObject) {
	front, waysOut := screen, []string{e.T("ui.back")}
	if e.InDialog() {
		front = e.Window.Canvas().Overlays().Top()
		waysOut = []string{e.T("ui.cancel"), e.T("ui.close"), e.T("ui.not_now"), e.T("ui.undo.no_pause")}
	}
	for _, button := range slices.Backward(kit.All[*widget.Button](front)) {
		if slices.Contains(waysOut, button.Text) {
			button.Tapped(nil)
			return
		}
	}
}

// Inform says something and waits for a click.
func (e *Env) Inform(title, text string) { e.Show(title, kit.Body(text)) }

// Show is a Dialog with only a Close button.
func (e *Env) Show(title string, content fyne.CanvasObject) {
	var dialog *widget.PopUp
	dialog = e.Dialog(title, content, kit.Primary(e.T("ui.close"), nil, func() { dialog.Hide() }))
}

// ShowError says what went wrong, where no Notice stands near the cause. A nil error or a Cancel shows nothing.
func (e *Env) ShowError(err error) {
	if err != nil && !Cancelled(err) {
		e.Show(e.T("ui.error.title"), e.ErrorNotice(err))
	}
}

// Confirm asks before doing something. yes is a verb that says what will be done.
func (e *Env) Confirm(title, text, yes string, confirmed func()) {
	e.Ask(title, kit.Body(text), kit.Primary(yes, nil, confirmed))
}

// ConfirmDanger is Confirm for what cannot be taken back.
func (e *Env) ConfirmDanger(title, text, yes string, confirmed func()) {
	e.Ask(title, kit.Body(text), kit.Danger(yes, nil, confirmed))
}

// Ask shows content with Cancel and some answers. Each answer closes the dialog and then does its work.
func (e *Env) Ask(title string, content fyne.CanvasObject, answers ...*widget.Button) *widget.PopUp {
	return e.ask(dialogWidth, e.T("ui.cancel"), title, content, answers)
}

// AskWide is Ask in a WideDialog.
func (e *Env) AskWide(title string, content fyne.CanvasObject, answers ...*widget.Button) *widget.PopUp {
	return e.ask(wideDialogWidth, e.T("ui.cancel"), title, content, answers)
}

// Offer is AskWide for content that is only there to be read, so its way out is Close.
func (e *Env) Offer(title string, content fyne.CanvasObject, answers ...*widget.Button) *widget.PopUp {
	return e.ask(wideDialogWidth-100, e.T("ui.close"), title, content, answers)
}

func (e *Env) ask(width float32, dismiss, title string, content fyne.CanvasObject, answers []*widget.Button) *widget.PopUp {
	var dialog *widget.PopUp
	buttons := []fyne.CanvasObject{kit.Button(dismiss, nil, func() { dialog.Hide() })}
	for _, answer := range answers {
		then := answer.OnTapped
		answer.OnTapped = func() {
			dialog.Hide()
			then()
		}
		buttons = append(buttons, answer)
	}
	dialog = e.showDialog(width, title, content, buttons)
	return dialog
}

// InDialog says whether a dialog or a menu is open.
func (e *Env) InDialog() bool { return e.Window.Canvas().Overlays().Top() != nil }
