package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Outgoing is an outbound integration's filter and transforms. They work on cells, as they do on the way in.
type Outgoing struct {
	// Columns are the names that the filter and the joins read. The cells that they are given follow these.
	Columns []string

	only    *Filter
	recipes []recipe
	locale  *locale
	// byLocale spells numbers and dates as the locale does, and not as programs do.
	byLocale bool
}

// CompileOutgoing takes an integration with no unmapped rows. The error is a report.Message.
func CompileOutgoing(in rule.Integration, settings crm.Settings, now time.Time, byLocale bool) (*Outgoing, error) {
	l, err := newLocale(in, settings)
	if err != nil {
		return nil, err
	}
	c := compiler{Mapping: &Mapping{locale: l, today: now.In(l.zone)}}
	o := &Outgoing{locale: l, byLocale: byLocale}
	if o.only, err = c.filter(in.Only); err != nil {
		return nil, err
	}
	for _, row := range in.Mapping {
		steps, err := row.Transform.Steps()
		if err != nil {
			return nil, report.Say("convert.transform").With("field", row.Field).Because(err)
		}
		o.recipes = append(o.recipes, c.recipe("", steps))
	}
	o.Columns = c.Columns
	return o, nil
}

// Sendable lists the fields that can leave Espo. Unlike Mappable it has those that Espo fills itself, and the id.
func Sendable(schema *crm.Schema, entity string, lang report.Language) ([]report.Field, error) {
	c, err := newCatalogue(schema, rule.Integration{Entity: entity})
	if err != nil {
		return nil, err
	}
	fields := []report.Field{{Name: "id", Label: report.Say("outbound.id_label").In(lang), Type: "varchar"}}
	for name, def := range c.entity.Fields {
		if name != "id" && CanLeave(def) && !def.Utility {
			fields = append(fields, c.labelled(def, lang, report.Field{Name: name, Type: def.Type}))
		}
	}
	slices.SortFunc(fields, func(a, b report.Field) int {
		return cmp.Or(cmp.Compare(fold(a.Label), fold(b.Label)), cmp.Compare(a.Name, b.Name))
	})
	return fields, nil
}

// CanLeave says whether a field has a value that Nesso can read and may send.
func CanLeave(field *crm.Field) bool {
	return !field.NoRead && !field.Disabled && field.Type != "password" && field.Type != "map"
}

// Separator is the one that a spreadsheet of the locale expects in a CSV file.
func (o *Outgoing) Separator() string {
	if o.locale.decimal == ',' {
		return ";"
	}
	return ","
}

// Cell spells one of Espo's values, of which a time is in UTC. One that is not of its kind stays a text.
func (o *Outgoing) Cell(kind source.Kind, value string) source.Cell {
	layout := time.DateOnly
	if o.byLocale {
		layout = dateLayouts[o.locale.order]
	}
	switch kind {
	case source.Number:
		if n, err := decimal.NewFromString(value); err == nil && o.byLocale {
			return o.locale.numberCell(n)
		} else if err == nil {
			return source.Cell{Text: n.String(), Exact: n.String(), Kind: kind}
		}
	case source.Bool:
		if value == "true" {
			return source.Cell{Text: o.locale.yes, Exact: value, Kind: kind}
		}
		return source.Cell{Text: o.locale.no, Exact: "false", Kind: kind}
	case source.Date:
		if day, err := time.Parse(time.DateOnly, value); err == nil {
			return source.Cell{Text: day.Format(layout), Exact: value, Kind: kind}
		}
	case source.Instant:
		if t, err := time.Parse(time.DateTime, value); err == nil {
			t = t.In(o.locale.zone)
			return source.Cell{Text: t.Format(layout + " " + time.TimeOnly), Exact: t.Format(time.RFC3339), Kind: kind}
		}
	}
	return source.Cell{Text: value}
}

// Keeps says whether a record passes the filter. With an error nobody can tell.
func (o *Outgoing) Keeps(cells []source.Cell) (bool, error) {
	// A person who compares with Espo's value writes true or 1.5, however the locale spells it.
	if f := o.only; f != nil && f.test == nil && f.equals != "" && strings.EqualFold(cells[f.column].Exact, f.equals) {
		return true, nil
	}
	return o.only.Keeps(cells)
}

// Transform takes a cell through the steps of one mapping row. What they change becomes a text.
func (o *Outgoing) Transform(row int, cell source.Cell, cells []source.Cell) (source.Cell, error) {
	for _, s := range o.recipes[row].steps {
		was := cell
		if _, listed := s.Values[cell.Exact]; listed && cell.Exact != "" {
			cell.Text = cell.Exact
		}
		var failed *step
		if s.Name == "date" {
			var ok bool
			if cell, ok = o.spellDate(cell, s.Text); !ok {
				return cell, report.Say("outbound.not_a_date").With("value", excerpt(was.Text))
			}
		} else if cell, failed = (&recipe{steps: []step{s}}).transform(cell, cells); failed != nil {
			return cell, report.Say("outbound.too_long")
		}
		if cell.Exact == was.Exact && cell.Text != was.Text {
			cell = source.Cell{Text: cell.Text}
		}
	}
	return cell, nil
}

var italianMonths = strings.Fields("gen feb mar apr mag giu lug ago set ott nov dic")

// spellDate is the step date on the way out, where its format is the one to write.
func (o *Outgoing) spellDate(cell source.Cell, format string) (source.Cell, bool) {
	text := dateText(cell)
	if text == "" {
		return source.Cell{}, true
	}
	m, ok := o.locale.readMoment(text)
	if !ok {
		return cell, false
	}
	t := o.locale.clockOf(m)
	switch format {
	case rule.ExcelDays:
		const daysBefore1970, secondsADay = 25569, 24 * 60 * 60
		day := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
		return source.Cell{Text: strconv.FormatInt(day.Unix()/secondsADay+daysBefore1970, 10)}, true
	case rule.CenturyDate:
		return source.Cell{Text: fmt.Sprintf("%03d%s", t.Year()-1900, t.Format("0102"))}, t.Year() >= 1900
	}
	month := t.Format("Jan")
	if strings.HasPrefix(o.locale.name, "it") {
		month = italianMonths[t.Month()-1]
	}
	return source.Cell{Text: strings.NewReplacer("%Y", t.Format("2006"), "%y", t.Format("06"), "%m", t.Format("01"), "%b", month,
		"%d", t.Format("02"), "%H", t.Format("15"), "%M", t.Format("04"), "%S", t.Format("05"), "t", "T").Replace(format)}, true
}
