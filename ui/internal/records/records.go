// Package records shows the practice CRM, which has no pages of its own: a table of its records, and a form to change one as a person would.
package records

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// tableFields is how many fields fit in the table, beside the badge.
const tableFields = 3

type page struct {
	env      *screen.Env
	entities []report.Entity
	entity   *kit.Select
	search   *widget.Entry
	add      *widget.Button
	fault    *kit.Notice
	body     *fyne.Container
	table    *screen.Table
	shape    *shape
}

// Screen lists the practice CRM's records.
func Screen(env *screen.Env) screen.Screen {
	s := &page{env: env, fault: kit.NewNotice(look.Bad, ""), body: kit.Slot()}
	s.entity = env.Select(nil, func(string) { s.showEntity() })
	s.search = env.Search(env.T("ui.records.search"), s.fill)
	s.add = kit.Primary(env.T("ui.records.add"), theme.ContentAddIcon(), func() { edit(env, s.shape, record{}) })
	s.add.Disable()
	screen.Load(env, s.readEntities, func(entities []report.Entity, err error) {
		env.ShowErrorIn(s.fault, err)
		s.entities = entities
		for _, entity := range entities {
			s.entity.Options = append(s.entity.Options, entity.Label)
		}
		s.entity.SetSelectedIndex(0)
	})
	body := kit.Frame(look.Gap, s.body, kit.Row(kit.Wide(200, s.entity), kit.Wide(260, s.search)), s.fault, s.body)
	return screen.Screen{
		Content: kit.Page(env.T("ui.nav.records"), env.T("ui.records.about"), body, s.add),
		Refresh: func() {
			if s.table != nil {
				s.table.Reload()
			}
		},
	}
}

func (s *page) readEntities(ctx context.Context) ([]report.Entity, error) {
	entities, err := s.env.App.Engine.Entities(ctx, s.env.Lang)
	return slices.DeleteFunc(entities, func(e report.Entity) bool { return !e.Prepared }), err
}

func (s *page) showEntity() {
	env, entity := s.env, s.entities[s.entity.SelectedIndex()]
	screen.Load(env, func(ctx context.Context) (*shape, error) { return readShape(ctx, env, entity.Name) }, func(shape *shape, err error) {
		if env.ShowErrorIn(s.fault, err); err != nil || entity.Label != s.entity.Selected {
			return
		}
		cols := []kit.Col{{Title: env.T("ui.col.name"), Weight: 7}}
		for _, field := range shape.columns() {
			cols = append(cols, kit.Col{Title: field.ShortLabel(), Weight: 4})
		}
		s.shape, s.table = shape, screen.NewTable(env, append(cols, kit.Col{Title: env.T("prepare.label_badge"), Weight: 7})...)
		s.table.SetEmpty(kit.Empty(theme.AccountIcon(), env.T("ui.records.none"), env.T("ui.records.none_hint")))
		kit.Set(s.body, s.table)
		s.add.Enable()
		s.fill()
	})
}

func (s *page) fill() {
	if s.table == nil {
		return
	}
	env, shape, search := s.env, s.shape, s.search.Text
	s.table.SetFetch(func(ctx context.Context, offset, limit int) ([]kit.TableRow, int, error) {
		found, total, err := env.App.Practice().Records(ctx, shape.entity, shape.names(), search, offset, limit)
		rows := make([]kit.TableRow, len(found))
		for i, r := range found {
			cells := []kit.Cell{{Text: r.Values["name"], Bold: true}}
			for _, field := range shape.columns() {
				cells = append(cells, kit.Cell{Text: field.OptionLabel(r.Values[field.Name])})
			}
			rows[i] = kit.TableRow{Cells: append(cells, kit.Cell{Text: badgeOf(r), Tone: look.Quiet}), Tapped: func() { edit(env, shape, r) }}
		}
		return rows, total, err
	})
}
