// Package setup holds the screens where Nesso is configured, handed over and tried out.
package setup

import (
	"context"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/editor"
)

// Editor edits the integration of an id in four steps. With no id it makes one, from a file if one is given.
func Editor(env *screen.Env, id, file string) screen.Screen { return editor.New(env, id, file) }

func readState(ctx context.Context, env *screen.Env) (app.State, error) { return env.App.State(ctx) }

// redrawing gives a place, and the function that fills it with what draw makes of a fresh read. It has read once.
func redrawing[T any](env *screen.Env, read func(context.Context, *screen.Env) (T, error), draw func(T) fyne.CanvasObject) (*fyne.Container, func()) {
	place, reads := kit.Stack(0), new(screen.Latest)
	refresh := func() {
		screen.LoadLatest(env, reads, func(ctx context.Context) (T, error) { return read(ctx, env) }, func(value T, err error) {
			switch {
			case err != nil:
				kit.Set(place, env.ErrorNotice(err))
			default:
				kit.Set(place, draw(value))
			}
		})
	}
	refresh()
	return place, refresh
}

// listCard is one entry of a list: an icon, some lines, and buttons at the right.
func listCard(emblem fyne.CanvasObject, lines []fyne.CanvasObject, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Sheet(kit.Inset(look.Gap, 12, kit.Lead(emblem, kit.Inset(look.GapTiny+2, 0, kit.Stack(3, lines...)), buttons...)))
}
