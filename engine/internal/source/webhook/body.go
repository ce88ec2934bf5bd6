package webhook

import (
	"context"
	"iter"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// body is one call: an object, or an array of objects. A row's line is its place in the array, from 1.
type body struct {
	info    source.Info
	columns []string
	load    func() ([]byte, error)

	wanted []string       // the columns' keys
	places map[string]int // of each key in the header
}

func (b *body) Info() source.Info { return b.info }

func (b *body) Rows(ctx context.Context) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		if err := b.read(ctx, func(row source.Row, _ record) bool { return yield(row, nil) }); err != nil {
			yield(source.Row{}, err)
		}
	}
}

func (b *body) read(ctx context.Context, visit func(source.Row, record) bool) error {
	content, err := b.load()
	if err != nil {
		return err
	}
	if err := b.gatherHeader(ctx, content); err != nil {
		return err
	}
	for rec, err := range records(ctx, content) {
		if err != nil {
			return err
		}
		row, err := b.row(rec)
		if err != nil || !visit(row, rec) {
			return err
		}
	}
	return nil
}

// gatherHeader takes a pass of its own, since any record may bring a new property.
func (b *body) gatherHeader(ctx context.Context, content []byte) error {
	b.info.Header, b.wanted, b.places = nil, nil, map[string]int{}
	for _, column := range b.columns {
		b.wanted = append(b.wanted, source.ColumnKey(column))
	}
	for rec, err := range records(ctx, content) {
		if err != nil {
			return err
		}
		for _, p := range rec.properties {
			_, known := b.places[p.key]
			shown := p.role == value || p.role == element && slices.Contains(b.wanted, p.key)
			if !known && shown && len(b.info.Header) < MaxProperties {
				b.places[p.key] = len(b.info.Header)
				b.info.Header = append(b.info.Header, p.path)
			}
		}
	}
	return nil
}

func (b *body) row(rec record) (source.Row, error) {
	row := source.Row{Line: rec.line, All: make([]string, len(b.info.Header))}
	for _, p := range rec.properties {
		if at, ok := b.places[p.key]; ok {
			row.All[at] = p.cell.Text
		}
	}
	for i, column := range b.columns {
		p, ambiguous := rec.find(column, b.wanted[i])
		switch {
		case ambiguous:
			return row, faultAt(rec.line, report.Say("source.webhook_ambiguous").With("column", column))
		case p.role == container:
			row.Flaw = new(report.Say("source.webhook_not_value").With("column", column))
		case strings.Contains(p.cell.Text, "\uFFFD"):
			row.Flaw = new(report.Say("source.lost_character").With("column", column))
		}
		row.Cells = append(row.Cells, p.cell)
	}
	return row, nil
}

// find prefers the property spelt exactly as the column. Under a null, every path is empty rather than absent.
func (r record) find(column, key string) (found property, ambiguous bool) {
	found.cell.Kind = source.Absent
	exact, alike := 0, 0
	for _, p := range r.properties {
		switch {
		case p.path == column:
			found, exact = p, exact+1
		case exact > 0:
		case p.key == key:
			found, alike = p, alike+1
		case alike == 0 && p.null && strings.HasPrefix(key, p.key+"."):
			found = p
		}
	}
	return found, exact > 1 || exact == 0 && alike > 1
}

func (b *body) sample(ctx context.Context, limit int) (report.Sample, error) {
	sample := report.Sample{Rows: [][]string{}}
	err := b.read(ctx, func(_ source.Row, rec record) bool {
		cells := slices.Repeat([]source.Cell{{Kind: source.Absent}}, len(b.info.Header))
		for _, p := range rec.properties {
			if at, ok := b.places[p.key]; ok {
				cells[at] = p.cell
			}
		}
		if len(sample.Rows) < limit {
			source.AddToSample(&sample, cells)
		}
		return len(sample.Rows) < limit
	})
	sample.Columns = b.info.Header
	return sample, err
}

func faultAt(line int, message report.Message) error {
	return source.Fault{Line: line, Message: message.Num("line", line)}
}
