package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/look"
)

// Panel is a coloured box behind some content. Its colours are the theme's, so it follows light and dark.
type Panel struct {
	widget.BaseWidget
	// An empty colour is none.
	Fill, Edge fyne.ThemeColorName
	Radius     float32
	content    fyne.CanvasObject
}

// Fill puts a square background behind an object.
func Fill(fill fyne.ThemeColorName, content fyne.CanvasObject) *Panel {
	return Rounded(fill, "", 0, content)
}

// Rounded puts a box with round corners behind an object.
func Rounded(fill, edge fyne.ThemeColorName, radius float32, content fyne.CanvasObject) *Panel {
	p := &Panel{Fill: fill, Edge: edge, Radius: radius, content: content}
	p.ExtendBaseWidget(p)
	return p
}

// Sheet is a card with no inner margin, for a list that reaches its edges.
func Sheet(content fyne.CanvasObject) *Panel {
	return Rounded(look.ColorSurface, look.ColorLine, look.Radius, content)
}

// Line is a thin rule across a Column.
func Line() fyne.CanvasObject { return Tall(1, Fill(look.ColorLine, Stack(0))) }

// Edged draws a thin rule down an object's right side.
func Edged(object fyne.CanvasObject) fyne.CanvasObject {
	return container.New(row{grow: object, stretch: true}, object, Wide(1, Fill(look.ColorLine, Stack(0))))
}

func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	box := canvas.NewRectangle(color.Transparent)
	r := panelRenderer{widget.NewSimpleRenderer(container.NewStack(box, p.content)), p, box}
	r.paint()
	return r
}

type panelRenderer struct {
	fyne.WidgetRenderer
	panel *Panel
	box   *canvas.Rectangle
}

func (r panelRenderer) paint() {
	r.box.CornerRadius, r.box.FillColor, r.box.StrokeWidth = r.panel.Radius, color.Transparent, 0
	if r.panel.Fill != "" {
		r.box.FillColor = theme.Color(r.panel.Fill)
	}
	if r.panel.Edge != "" {
		r.box.StrokeColor, r.box.StrokeWidth = theme.Color(r.panel.Edge), 1
	}
}

func (r panelRenderer) Refresh() {
	r.paint()
	r.WidgetRenderer.Refresh()
}

// Tile is any content that can be pressed, by mouse or keyboard, and shown as the chosen one.
type Tile struct {
	Panel
	OnTapped func()

	flat, selected, hovered, focused bool
}

// NewTile is a tile that looks like a card.
func NewTile(content fyne.CanvasObject, tapped func()) *Tile { return newTile(content, tapped, false) }

// NewItem is a tile with no box of its own, as in a sidebar or a list.
func NewItem(content fyne.CanvasObject, tapped func()) *Tile { return newTile(content, tapped, true) }

func newTile(content fyne.CanvasObject, tapped func(), flat bool) *Tile {
	t := &Tile{OnTapped: tapped, flat: flat}
	t.content, t.Radius = content, look.Radius-2
	t.ExtendBaseWidget(t)
	t.colour()
	return t
}

// Selected says whether the tile is shown as the chosen one.
func (t *Tile) Selected() bool { return t.selected }

// Select shows the tile as the chosen one, or not.
func (t *Tile) Select(selected bool) { t.set(&t.selected, selected) }

func (t *Tile) set(state *bool, on bool) {
	if *state != on {
		*state = on
		t.colour()
		t.Refresh()
	}
}

func (t *Tile) colour() {
	t.Fill, t.Edge = look.ColorSurface, look.ColorLine
	if t.flat {
		t.Fill, t.Edge = "", ""
	}
	if t.selected {
		t.Fill = look.Info.Tint()
	} else if t.hovered {
		t.Fill = look.Plain.Tint()
	}
	if t.focused || t.selected && !t.flat {
		t.Edge = theme.ColorNamePrimary
	}
}

func (t *Tile) Tapped(*fyne.PointEvent)        { t.OnTapped() }
func (t *Tile) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (t *Tile) MouseIn(*desktop.MouseEvent)    { t.set(&t.hovered, true) }
func (t *Tile) MouseMoved(*desktop.MouseEvent) {}
func (t *Tile) MouseOut()                      { t.set(&t.hovered, false) }
func (t *Tile) FocusGained()                   { t.set(&t.focused, true) }
func (t *Tile) FocusLost()                     { t.set(&t.focused, false) }
func (t *Tile) TypedRune(rune)                 {}

func (t *Tile) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace || event.Name == fyne.KeyReturn {
		t.OnTapped()
	}
}
