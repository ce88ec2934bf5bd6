package screen

import (
	"time"

	"fyne.io/fyne/v2"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

const (
	toastFor = 7 * time.Second
	// toastWidth leaves the write switch in sight in the smallest window.
	toastWidth = 440
)

// Toast says for a few seconds that something went well. It outlives the screen.
func (e *Env) Toast(text string) { e.ToastIn(look.Good, text) }

// ToastIn is a Toast in another tone.
func (e *Env) ToastIn(tone look.Tone, text string) {
	toast := kit.NewNotice(tone, text)
	toast.Edge = tone.Color()
	kit.Set(e.Toasts, toast)
	if e.Live() {
		time.AfterFunc(toastFor, func() {
			e.OnUI(func() {
				e.Toasts.Remove(toast)
				e.repaint()
			})
		})
	}
}

// toastLayout floats a toast over the top bar, so that no button moves from under the mouse when it comes or goes.
type toastLayout struct{}

func (toastLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (toastLayout) Layout(objects []fyne.CanvasObject, _ fyne.Size) {
	for _, toast := range objects {
		kit.Place(toast, look.Margin-look.GapSmall, 6, toastWidth, kit.HeightAt(toast, toastWidth))
	}
}
