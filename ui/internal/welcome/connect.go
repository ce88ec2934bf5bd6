package welcome

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// usualAdmin is only a placeholder, since typing into a filled entry adds to its text.
const usualAdmin = "admin"

// connect is the form that prepares an Espo as its administrator, or takes an API user's key.
type connect struct {
	env   *screen.Env
	fault *kit.Notice
	ways  *fyne.Container
	form  *fyne.Container
	byKey bool
	// first is true while there is no integration, when a file is what comes next.
	first bool

	address, admin, password, entities, key, secret *kit.Field
	status, bulk                                    *widget.Check
}

// Connect is the form behind "Use my EspoCRM". It starts with an entity and with bulk loading, if they are asked for.
func Connect(env *screen.Env, entity string, bulk bool) screen.Screen {
	c := &connect{env: env, fault: kit.NewNotice(look.Bad, ""), ways: kit.Even(), form: kit.Stack(look.GapSmall + 2)}
	c.address = c.field("ui.connect.address", kit.Entry("https://crm.example.com"), "")
	c.admin = c.field("ui.connect.admin", kit.Entry(usualAdmin), "")
	c.password = c.field("ui.password", widget.NewPasswordEntry(), env.T("ui.connect.password_hint"))
	c.entities = c.field("ui.connect.entities", &widget.Entry{Text: cmp.Or(entity, "Account, Contact")}, env.T("ui.connect.entities_hint"))
	c.key = c.field("ui.connect.key", widget.NewPasswordEntry(), env.T("ui.connect.key_hint"))
	c.secret = c.field("ui.connect.secret", widget.NewPasswordEntry(), env.T("ui.connect.secret_hint"))
	entry(c.address).OnSubmitted = func(string) { env.Window.Canvas().Focus(entry(c.credential())) }
	c.status = &widget.Check{Text: env.T("ui.connect.status"), Checked: true}
	c.bulk = &widget.Check{Text: env.T("ui.connect.bulk"), Checked: bulk}
	c.choose(false)

	screen.Load(env, env.App.Engine.Overview, func(overview report.Overview, _ error) {
		if c.first = len(overview.Integrations) == 0; entry(c.address).Text == "" {
			entry(c.address).SetText(overview.Espo.URL)
		}
	})
	buttons := kit.Right(kit.Button(env.T("ui.back"), nil, env.Go.Home), kit.Primary(env.T("ui.connect.go"), nil, c.submit))
	return screen.Screen{
		Content: kit.ScrollPage(env.T("ui.welcome.own"), "", kit.Stack(look.GapSmall+2, c.ways, kit.Card("", c.form), c.fault, buttons)),
		Focus:   entry(c.address),
	}
}

func (c *connect) field(label string, input *widget.Entry, hint string) *kit.Field {
	field := kit.NewField(c.env.T(label), input, hint)
	input.OnSubmitted = func(string) { c.submit() }
	input.OnChanged = func(string) { field.SetError("") }
	return field
}

func entry(field *kit.Field) *widget.Entry { return field.Input.(*widget.Entry) }

func typed(field *kit.Field) string { return strings.TrimSpace(entry(field).Text) }

func (c *connect) choose(byKey bool) {
	env := c.env
	c.byKey = byKey
	way := func(key bool, heading, text string) fyne.CanvasObject {
		words := kit.Stack(2, kit.Strong(env.T(heading)), kit.Caption(env.T(text)))
		tile := kit.NewTile(kit.Inset(look.Gap, look.GapSmall+2, words), func() { c.choose(key) })
		tile.Select(key == byKey)
		return tile
	}
	kit.Set(c.ways, way(false, "ui.connect.as_admin", "ui.connect.as_admin_about"), way(true, "ui.connect.by_key", "ui.connect.by_key_about"))
	c.fault.Set(look.Bad, "")
	if byKey {
		kit.Set(c.form, c.address, c.key, c.secret)
		return
	}
	options := kit.NewField(env.T("ui.connect.options"), kit.Stack(0, c.status, c.bulk), env.T("ui.connect.bulk_hint"))
	kit.Set(c.form, c.address, c.admin, c.password, c.entities, options)
}

func (c *connect) credential() *kit.Field {
	if c.byKey {
		return c.key
	}
	return c.password
}

func (c *connect) submit() {
	needed := []*kit.Field{c.address, c.credential()}
	complete := true
	for _, field := range needed {
		if typed(field) == "" {
			field.SetError(c.env.T("ui.connect.needed"))
			complete = false
		}
	}
	c.fault.Set(look.Bad, "")
	if complete && c.byKey {
		c.useKey()
	} else if complete {
		c.look()
	}
}

func (c *connect) useKey() {
	address, key, secret := typed(c.address), typed(c.key), typed(c.secret)
	screen.Work(c.env, c.env.T("step.connecting"), func(ctx context.Context, _ func(report.Progress)) (report.Espo, error) {
		return c.env.App.Engine.Connect(ctx, address, key, secret)
	}, c.connected)
}

// look finds what Espo lacks, and changes nothing.
func (c *connect) look() {
	env := c.env
	options := engine.PrepareOptions{
		URL: typed(c.address), Admin: cmp.Or(typed(c.admin), usualAdmin), Password: entry(c.password).Text,
		Entities: strings.FieldsFunc(typed(c.entities), func(r rune) bool { return r == ',' || r == ';' || r == ' ' }),
		Bulk:     c.bulk.Checked, NoStatus: !c.status.Checked, Language: env.Lang,
	}
	screen.Work(env, env.T("step.connecting"), func(ctx context.Context, _ func(report.Progress)) (*engine.Preparation, error) {
		return env.App.Engine.Prepare(ctx, options)
	}, func(preparation *engine.Preparation, err error) {
		if env.ShowErrorIn(c.fault, err); err == nil {
			c.confirm(preparation)
		}
	})
}

func (c *connect) confirm(preparation *engine.Preparation) {
	env := c.env
	apply := func() { screen.Work(env, env.T("ui.connect.preparing"), preparation.Apply, c.connected) }
	if len(preparation.Steps) == 0 {
		apply()
		return
	}
	steps := kit.Stack(look.GapTiny+2, kit.Muted(env.T("ui.connect.steps_about")))
	for _, step := range preparation.Steps {
		steps.Add(kit.Lead(kit.Icon(look.Info, theme.ContentAddIcon(), 16), kit.Body(env.Say(step))))
	}
	env.AskWide(env.T("ui.connect.steps"), steps, kit.Primary(env.T("ui.connect.yes"), nil, apply))
}

func (c *connect) connected(espo report.Espo, err error) {
	if c.env.ShowErrorIn(c.fault, err); err != nil {
		return
	}
	said := []report.Message{report.Say("ui.connect.done").With("address", espo.URL)}
	if c.first { // there is nothing yet to remember
		c.env.Go.FirstFile()
	} else {
		c.env.Go.Home()
		said = append(said, espo.Memory.Sentence())
	}
	c.env.Toast(c.env.Sentences(said))
}
