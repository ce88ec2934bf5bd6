package setup

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
)

// connections shows the list, or in its place the form of one connection.
type connections struct {
	env     *screen.Env
	state   app.State
	slot    *fyne.Container
	page    fyne.CanvasObject
	editing *connection.Editor
}

// Connections lists the connections and edits them.
func Connections(env *screen.Env) screen.Screen { return ConnectionsAt(env, "") }

// ConnectionsAt is Connections with the form of one already open.
func ConnectionsAt(env *screen.Env, id string) screen.Screen {
	c := &connections{env: env, slot: kit.Slot()}
	list, refresh := redrawing(env, readState, func(s app.State) fyne.CanvasObject {
		cards := c.list(s)
		if conn := s.Connection(id); conn.ID != "" {
			c.edit(conn)
		}
		id = ""
		return cards
	})
	deaf, listen := redrawing(env, func(context.Context, *screen.Env) (string, error) {
		if unheard := env.App.ListenProblem(); unheard != nil {
			return env.Explain(unheard), nil
		}
		return "", nil
	}, func(problem string) fyne.CanvasObject { return kit.NewNotice(look.Bad, problem) })
	c.page = kit.ScrollPage(env.T("ui.nav.connections"), env.T("form.conns.subtitle"), kit.Column(deaf, list),
		kit.Primary(env.T("form.conns.new"), theme.ContentAddIcon(), func() {
			connection.ChooseKind(env, rule.IsSource|rule.IsTarget, func(kind rule.Kind) { c.edit(rule.Connection{Kind: kind}) })
		}))
	if c.editing == nil {
		c.showList()
	}
	return screen.Screen{Content: c.slot, Unsaved: c.unsaved, Refresh: func() {
		refresh()
		listen()
	}}
}

func (c *connections) unsaved() bool { return c.editing != nil && c.editing.Unsaved() }

func (c *connections) list(s app.State) fyne.CanvasObject {
	env := c.env
	if c.state = s; len(s.Connections) == 0 {
		return kit.EmptyCard(theme.StorageIcon(), env.T("form.conns.empty"),
			env.T("form.conns.empty_text"))
	}
	cards := kit.Stack(10)
	for _, conn := range s.Connections {
		where := strings.TrimSuffix(connection.KindName(env, conn.Kind)+" · "+strings.TrimSpace(connection.Place(conn)), " · ")
		lines := []fyne.CanvasObject{kit.Heading(connection.Title(conn)).OneLine(), kit.Muted(where).OneLine(), c.standing(conn)}
		cards.Add(listCard(kit.Emblem(look.Info, connection.KindIcon(conn.Kind)), lines,
			kit.Button(env.T("form.edit"), theme.DocumentCreateIcon(), func() { c.edit(conn) }),
			kit.Subtle(env.T("form.remove"), theme.DeleteIcon(), func() { c.remove(conn) })))
	}
	return cards
}

func (c *connections) standing(conn rule.Connection) fyne.CanvasObject {
	env := c.env
	var users []string
	for _, in := range c.state.Integrations {
		if in.Connection == conn.ID {
			users = append(users, in.Title())
		}
	}
	used := env.T("form.conns.unused")
	if len(users) > 0 {
		used = env.Say(report.Say("form.conns.used").With("names", strings.Join(users, ", ")))
	}
	words := kit.Caption(used).OneLine()
	switch {
	case conn.Draft:
		return kit.Lead(kit.Chip(look.Warn, nil, env.T("form.conns.draft")), words)
	case !conn.TakesSecret():
		return words
	}
	place := cmp.Or(c.state.Overview.Secrets[conn.ID], c.state.Overview.SecretURLs[conn.ID])
	return kit.Lead(kit.Row(kit.Caption(env.T("form.conns.secret")).Unwrapped(), connection.SecretChip(env, place)), words)
}

func (c *connections) remove(conn rule.Connection) {
	env := c.env
	env.ConfirmDanger(env.Say(report.Say("form.remove_title").With("name", connection.Title(conn))),
		env.T("form.conns.remove_text"), env.T("form.remove"), func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.RemoveConnection(ctx, conn.ID) }, nil)
		})
}

func (c *connections) edit(conn rule.Connection) {
	env := c.env
	reads, _ := c.state.Uses(conn)
	sending := !reads && conn.ID != "" && (!conn.Has(rule.Table) || conn.Table != "")
	editor := connection.New(env, conn, sending, c.state.Overview.Secrets[conn.ID], connection.IDs(c.state.Config))
	title := connection.Title(conn)
	if conn.ID == "" {
		title = env.T("form.conns.new") + ": " + connection.KindName(env, conn.Kind)
	}
	save := kit.Primary(env.T("ui.save"), theme.ConfirmIcon(), func() {
		editor.Save(func(saved rule.Connection) {
			env.Toast(env.Say(report.Say("form.editor.saved").With("name", connection.Title(saved))))
			c.showList()
		})
	})
	c.editing, editor.Fault.Radius = editor, 0
	page := kit.ScrollPage(title, connection.KindAbout(env, conn.Kind, sending), editor.Content, kit.Button(env.T("ui.cancel"), nil, c.cancel), editor.TestButton(), save)
	kit.Set(c.slot, kit.Frame(0, page, page, editor.Fault))
}

func (c *connections) cancel() {
	if env := c.env; c.unsaved() {
		env.ConfirmDanger(env.T("ui.shell.unsaved"), env.T("ui.shell.unsaved_about"),
			env.T("ui.shell.discard"), c.showList)
		return
	}
	c.showList()
}

func (c *connections) showList() {
	c.editing = nil
	kit.Set(c.slot, c.page)
}
