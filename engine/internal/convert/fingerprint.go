package convert

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
)

// rulesVersion goes up only when every row has to be compared again. See Corrected for a few of them.
const rulesVersion = 1

// fingerprint leaves out a field's limits: they refuse values and change none, and a refused row keeps no hash.
func (c compiler) fingerprint() string {
	hash := xxh3.New()
	write := func(parts ...any) { _, _ = fmt.Fprintf(hash, "%#v\n", parts) }
	settings := c.cat.schema.Settings
	write(rulesVersion, c.Entity.Name, c.in.KeyOf, c.locale.name, c.locale.zone.String())
	write(settings.DefaultCurrency, settings.PhoneInternational, settings.PhoneExtensions)
	for _, t := range c.Targets {
		write(t.def.Name, t.def.Type, t.def.Decimal, t.def.Options, t.def.OptionLabels)
		write(source.ColumnKey(t.Column), t.Owner, t.Required, t.Unique, t.CreateOnly)
		if t.Link != nil {
			write(t.Link.Entity, t.Link.By, t.Link.KeyPrefix)
		}
		for _, s := range t.recipe.steps {
			write(s.Name, s.Text, s.Width, s.Values)
			for _, column := range s.Columns {
				write(source.ColumnKey(column))
			}
			if s.Otherwise != nil {
				write(*s.Otherwise)
			}
		}
	}
	sum := hash.Sum128().Bytes()
	return hex.EncodeToString(sum[:])
}

// Corrected says whether a row has a cell that the first release stored as another value. Only such rows are
// compared again after an upgrade: a new fingerprint would have every row overwrite what people have edited.
// It runs on every row of an unchanged night, so it converts nothing.
func (m *Mapping) Corrected(cells []source.Cell) bool {
	for i := range m.Targets {
		t := &m.Targets[i]
		if t.recipe.column != noColumn && t.corrects(cells[t.recipe.column], cells) {
			return true
		}
		for _, s := range t.recipe.steps {
			for _, column := range s.joined {
				if t.corrects(cells[column], cells) {
					return true
				}
			}
		}
	}
	return false
}

func (t *Target) corrects(cell source.Cell, cells []source.Cell) bool {
	tidied, err := t.recipe.tidy(cell)
	if phone, ok := t.Field.(phoneField); ok {
		return cell.Text != "" && phone.corrects(cellText(tidied), t.countryIn(cells))
	}
	if err != nil || tidied != cell {
		return true
	}
	return t.recipe.content == numbers && cell.Kind == source.Text && strings.ContainsAny(cell.Text, "-−") && wholePrice.MatchString(cell.Text)
}
