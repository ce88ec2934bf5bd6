package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
)

const barHeight = 6

// meter shows how far a task is, with its Cancel button.
type meter struct {
	env     *Env
	step    *Text
	bar     *fyne.Container
	share   *shareLayout
	unknown *widget.Activity
	cancel  *widget.Button
}

func newMeter(e *Env, cancel func()) *meter {
	m := &meter{env: e, step: Muted(e.T("ui.working")).OneLine(), share: &shareLayout{}, unknown: widget.NewActivity()}
	track, fill := canvas.NewRectangle(theme.Color(ColorLine)), canvas.NewRectangle(theme.Color(theme.ColorNamePrimary))
	track.CornerRadius, fill.CornerRadius = barHeight/2, barHeight/2
	m.bar = container.New(m.share, track, fill)
	m.cancel = Button(e.T("ui.cancel"), nil, func() {
		m.cancel.Disable()
		m.step.SetText(e.T("ui.stopping"))
		cancel()
	})
	if e.Live() {
		m.unknown.Start()
	}
	return m
}

func (m *meter) stacked() fyne.CanvasObject {
	return Stack(GapSmall, Spread(m.step, m.unknown), m.bar)
}

func (m *meter) strip(title string) fyne.CanvasObject {
	words := Lead(Strong(title).Unwrapped(), m.step)
	return Stack(0, Line(), Fill(ColorSurface, Inset(Margin, GapSmall, Spread(Stack(GapSmall, words, m.bar), m.unknown, m.cancel))))
}

func (m *meter) show(p report.Progress) {
	if m.cancel.Disabled() {
		return
	}
	m.step.SetText(m.env.Progress(p))
	m.share.done = 0
	if p.Total > 0 {
		m.share.done = min(1, float32(p.Done)/float32(p.Total))
	}
	m.bar.Refresh()
}

func (m *meter) end() { m.unknown.Stop() }

// Progress says a step with its counts.
func (e *Env) Progress(p report.Progress) string {
	step := e.Say(p.Step)
	switch {
	case p.Total > 0:
		return e.Say(report.Say("ui.progress").With("step", step).With("done", e.Lang.Number(p.Done)).With("total", e.Lang.Number(p.Total)))
	case p.Done > 0:
		return step + ": " + e.Lang.Number(p.Done)
	}
	return step
}

// shareLayout lays a track, and over it the share that is done.
type shareLayout struct{ done float32 }

func (s *shareLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(barHeight) }

func (s *shareLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(size.Width*s.done, size.Height))
}
