// Package customer is the search for a customer, and the page that says what each of its fields holds and why.
package customer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// page holds the search and, in its place while one is open, a customer.
type page struct {
	env           *screen.Env
	content       *fyne.Container
	search        fyne.CanvasObject
	field         *widget.Entry
	results       *fyne.Container
	busy          *kit.Text
	requests      screen.Latest
	cancelRequest context.CancelFunc
	// refresh reads again whatever is on show.
	refresh func()
}

// answer is what a search found, with the configuration that names its integrations.
type answer struct {
	report.Found
	config rule.Config
	// reasons has, for each match, why its row is rejected, with Espo's labels.
	reasons []string
}

// SearchScreen searches for a text at once, or waits for one.
func SearchScreen(env *screen.Env, text string) screen.Screen {
	s := newPage(env, text)
	s.look(true)
	return s.screen(s.field)
}

// Screen opens on one customer, with the search behind it.
func Screen(env *screen.Env, id, key string) screen.Screen {
	s := newPage(env, key)
	s.open(id, key)
	return s.screen(nil)
}

func (s *page) screen(focus fyne.Focusable) screen.Screen {
	return screen.Screen{Content: s.content, Focus: focus, Refresh: func() { s.refresh() }}
}

func newPage(env *screen.Env, text string) *page {
	s := &page{env: env, results: kit.Stack(look.GapSmall), busy: kit.Muted("").Unwrapped(), cancelRequest: func() {}, refresh: func() {}}
	var submitted string
	s.field = env.Search(env.T("find.placeholder"), func() {
		// The pause after the last letter may end when Enter has already been pressed.
		if s.field.Text != submitted {
			submitted = ""
			s.look(false)
		}
	})
	s.field.Text, s.field.CursorColumn = text, len([]rune(text))
	s.field.OnSubmitted = func(text string) {
		submitted = text
		s.look(true)
	}
	results := kit.Scroll(kit.Inset(2, 2, s.results))
	s.search = kit.Page(env.T("find.field"), "", kit.Frame(look.Gap, results, kit.Row(kit.Wide(460, s.field), s.busy), results))
	s.content = kit.Slot(s.search)
	return s
}

// ask drops the request that is under way, and gives the context for the next.
func (s *page) ask() context.Context {
	s.cancelRequest()
	s.requests.Drop()
	ctx, cancel := context.WithCancel(s.env.Context())
	s.cancelRequest = cancel
	return ctx
}

// look searches. With opening, a match that leaves no doubt is opened.
func (s *page) look(opening bool) {
	env, text, ctx := s.env, strings.TrimSpace(s.field.Text), s.ask()
	if s.busy.SetText(""); text == "" {
		kit.Set(s.results, kit.Empty(theme.SearchIcon(), env.T("find.ask"), env.T("find.ask_hint")))
		return
	}
	s.busy.SetText(env.T("find.searching"))
	screen.LoadLatest(env, &s.requests, func(context.Context) (answer, error) { return s.find(ctx, text) }, func(a answer, err error) {
		if s.busy.SetText(""); err != nil {
			kit.Set(s.results, env.ErrorNotice(err))
			return
		}
		s.list(a, text)
		if meant := a.Meant(); opening && len(meant) == 1 {
			s.open(meant[0].Integration, meant[0].Key)
		}
	})
}

func (s *page) find(ctx context.Context, text string) (a answer, err error) {
	e := s.env.App.Engine
	if a.config, err = e.Config(ctx); err != nil {
		return a, err
	}
	a.Found, err = e.Find(ctx, "", text)
	labels := map[string]func(string) string{}
	for _, in := range a.config.Integrations {
		labels[in.ID] = s.env.App.FieldLabel(ctx, in.ID, s.env.Lang)
	}
	a.reasons = make([]string, len(a.Matches))
	for i, match := range a.Matches {
		if match.Rejected != nil {
			a.reasons[i] = s.env.Wording(labels[match.Integration]).Say(*match.Rejected)
		}
	}
	return a, err
}

func (s *page) list(a answer, text string) {
	env := s.env
	var parts []fyne.CanvasObject
	for _, note := range a.Notes {
		parts = append(parts, kit.NewNotice(look.Warn, env.Say(note), env.Remedies(note)...))
	}
	for i, match := range a.Matches {
		in, _ := app.FindIntegration(a.config, match.Integration) // one that was just removed has no name
		facts := slices.DeleteFunc([]string{match.Key, match.VAT, in.Title()}, func(fact string) bool { return fact == "" })
		words := kit.Stack(2, kit.Strong(cmp.Or(match.Name, match.Key)).OneLine(),
			kit.Caption(strings.Join(facts, " · ")).OneLine(), kit.Caption(a.reasons[i]).In(look.Bad))
		line := kit.Spread(words, kit.Icon(look.Quiet, theme.NavigateNextIcon(), 18))
		parts = append(parts, kit.NewTile(kit.Inset(look.Gap, look.GapSmall, line), func() { s.open(match.Integration, match.Key) }))
	}
	if len(a.Matches) == 0 {
		parts = append(parts, kit.Empty(theme.SearchIcon(), env.Say(report.Say("find.none").With("text", text)), env.T("find.none_hint")))
	}
	if a.More {
		parts = append(parts, kit.Muted(env.T("find.more")))
	}
	kit.Set(s.results, parts...)
}

func (s *page) backToSearch() {
	s.refresh = func() {}
	kit.Set(s.content, s.search)
	s.env.Window.Canvas().Focus(s.field)
	s.look(false)
}
