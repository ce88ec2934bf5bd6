package screen

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

const barHeight = 6

// meter shows how far a task is, with its Stop button.
type meter struct {
	env   *Env
	step  *kit.Text
	bar   *fyne.Container
	share *shareLayout
	// elapsed shows that work is alive. An animation would too, but takes a whole core where OpenGL is drawn in software.
	elapsed *kit.Text
	ended   bool
	cancel  *widget.Button
}

func newMeter(e *Env, cancel func()) *meter {
	m := &meter{env: e, step: kit.Muted(e.T("ui.working")), share: &shareLayout{}, elapsed: kit.Caption("").Unwrapped()}
	track, fill := canvas.NewRectangle(theme.Color(look.ColorLine)), canvas.NewRectangle(theme.Color(theme.ColorNamePrimary))
	track.CornerRadius, fill.CornerRadius = barHeight/2, barHeight/2
	m.bar = container.New(m.share, track, fill)
	m.cancel = kit.Button(e.T("ui.stop"), nil, e.Deliberate(func() {
		m.cancel.Disable()
		m.step.SetText(e.T("ui.stopping"))
		cancel()
	}))
	if e.Live() {
		m.tick(time.Now())
	}
	return m
}

func (m *meter) tick(started time.Time) {
	time.AfterFunc(time.Second, func() {
		m.env.OnUI(func() {
			if !m.ended {
				seconds := int(time.Since(started).Seconds())
				m.elapsed.SetText(fmt.Sprintf("%d:%02d", seconds/60, seconds%60))
				m.tick(started)
			}
		})
	})
}

func (m *meter) stacked() fyne.CanvasObject {
	return kit.Stack(look.GapSmall, kit.Spread(m.step, m.elapsed), m.bar)
}

func (m *meter) strip(title string) fyne.CanvasObject {
	words := kit.Lead(kit.Strong(title).Unwrapped(), m.step, m.elapsed)
	return kit.Stack(0, kit.Line(), kit.Fill(look.ColorSurface, kit.Inset(look.Margin, look.GapSmall, kit.Spread(kit.Stack(look.GapSmall, words, m.bar), m.cancel))))
}

func (m *meter) show(p report.Progress) {
	if m.cancel.Disabled() {
		return
	}
	m.step.SetText(p.In(m.env.Lang))
	m.share.done = 0
	if p.Total > 0 {
		m.share.done = min(1, float32(p.Done)/float32(p.Total))
	}
	m.bar.Refresh()
}

func (m *meter) end() { m.ended = true }

// shareLayout lays a track, and over it the share that is done.
type shareLayout struct{ done float32 }

func (s *shareLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(barHeight) }

func (s *shareLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].(*canvas.Rectangle).Hidden = s.done == 0
	objects[1].Resize(fyne.NewSize(size.Width*s.done, size.Height))
}
