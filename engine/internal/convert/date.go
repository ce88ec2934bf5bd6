package convert

import (
	"cmp"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var dateLayouts = [...]string{dayFirst: "02/01/2006", monthFirst: "01/02/2006", yearFirst: time.DateOnly}

// dateField is date and datetime. Its value is 2006-01-02, or 2006-01-02 15:04:05 in UTC.
type dateField struct {
	plain
	locale *locale
}

func isDated(cell source.Cell) bool {
	return cell.Kind == source.Date || cell.Kind == source.WallTime || cell.Kind == source.Instant
}

func dateText(cell source.Cell) string {
	if isDated(cell) {
		return cell.Exact
	}
	return cellText(cell)
}

// clockOf gives a time that reads as the source's clocks did at a moment.
func (l *locale) clockOf(m moment) time.Time {
	if m.offset != nil {
		return m.in(m.offset).In(l.zone)
	}
	return m.in(time.UTC)
}

func (f dateField) Parse(cell source.Cell) (Value, error) {
	text := dateText(cell)
	if text == "" {
		return "", nil
	}
	m, ok := f.locale.readMoment(text)
	if !ok {
		why := report.Say("convert.date").With("locale", f.locale.name).With("example", f.Format("2024-03-25").Text)
		if !isDated(cell) {
			why = adviseDate(cell, why)
		}
		return "", f.refuse(why, text)
	}
	if f.def.Type == "date" || f.def.Type == "datetimeOptional" && !m.timed {
		return Value(f.locale.clockOf(m).Format(time.DateOnly)), nil
	}
	t, ok := m.instant(f.locale.zone)
	if !ok {
		return "", f.refuse(report.Say("convert.skipped_time").With("zone", f.locale.zone.String()), text)
	}
	return Value(t.UTC().Format(time.DateTime)), nil
}

func (f dateField) Format(v Value) source.Cell {
	layout := dateLayouts[f.locale.order]
	if day, err := time.Parse(time.DateOnly, string(v)); err == nil {
		return source.Cell{Text: day.Format(layout), Exact: string(v), Kind: source.Date}
	}
	if t, err := time.Parse(time.DateTime, string(v)); err == nil {
		t = t.In(f.locale.zone)
		return source.Cell{Text: t.Format(layout + " " + time.TimeOnly), Exact: t.Format(time.RFC3339), Kind: source.Instant}
	}
	return source.Cell{Text: string(v)}
}

func (f dateField) Shown(rec crm.Record) string { return f.Format(f.Stored(rec)).Text }

// optionalTimeField is datetimeOptional. Espo keeps a whole day in an attribute of its own, and works
// the time out from it.
type optionalTimeField struct{ dateField }

func (f optionalTimeField) day() string          { return f.def.Name + "Date" }
func (f optionalTimeField) Attributes() []string { return []string{f.def.Name, f.day()} }

func (f optionalTimeField) Stored(rec crm.Record) Value {
	return Value(cmp.Or(rec.Text(f.day()), rec.Text(f.def.Name)))
}

func (f optionalTimeField) Shown(rec crm.Record) string                   { return f.Format(f.Stored(rec)).Text }
func (f optionalTimeField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }

func (f optionalTimeField) Put(patch, _ crm.Record, _, to Value) {
	var day Value
	if len(to) == len(time.DateOnly) {
		day, to = to, ""
	}
	setOrNull(patch, f.day(), day)
	setOrNull(patch, f.def.Name, to)
}
