package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Holder is a widget with buttons or inputs inside. Fyne does not say what a widget is made of, so each tells
// the keyboard itself.
type Holder interface{ Parts() []fyne.CanvasObject }

// Walk visits what is visible under root in reading order. around holds the objects that enclose it,
// outermost first, and is valid only during the visit.
func Walk(root fyne.CanvasObject, visit func(object fyne.CanvasObject, around []fyne.CanvasObject)) {
	walk(root, nil, visit)
}

func walk(object fyne.CanvasObject, around []fyne.CanvasObject, visit func(fyne.CanvasObject, []fyne.CanvasObject)) {
	if object == nil || !object.Visible() {
		return
	}
	visit(object, around)
	around = append(around, object)
	for _, part := range parts(object) {
		walk(part, around, visit)
	}
}

func parts(object fyne.CanvasObject) []fyne.CanvasObject {
	switch o := object.(type) {
	case *fyne.Container:
		return o.Objects
	case *container.Scroll:
		return []fyne.CanvasObject{o.Content}
	case *widget.PopUp:
		return []fyne.CanvasObject{o.Content}
	case Holder:
		return o.Parts()
	}
	return nil
}

// All gives the visible objects of a type under root, in reading order.
func All[T any](root fyne.CanvasObject) (found []T) {
	Walk(root, func(object fyne.CanvasObject, _ []fyne.CanvasObject) {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	})
	return found
}

func (p *Panel) Parts() []fyne.CanvasObject     { return []fyne.CanvasObject{p.content} }
func (f *Field) Parts() []fyne.CanvasObject     { return []fyne.CanvasObject{f.Input} }
func (l *TableLine) Parts() []fyne.CanvasObject { return []fyne.CanvasObject{l.content} }
