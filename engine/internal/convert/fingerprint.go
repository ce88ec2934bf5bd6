package convert

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
)

// rulesVersion stays as it is when a cell comes to be read better: a new one would have an upgrade alone write to Espo.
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
		if t.Name() != t.def.Name {
			write(t.Name())
		}
		if t.Link != nil {
			write(t.Link.Entity, t.Link.By, t.Link.KeyPrefix)
		}
		// What the first release lacked is written only where it is used, so that the hashes it stored stay good.
		if t.IsComputed() {
			write(strings.TrimSpace(string(t.recipe.value.text)))
		}
		if t.total != nil {
			write(t.total.column)
		}
		if t.absent != nil {
			write(*t.absent)
		}
		for _, s := range t.recipe.steps {
			write(s.Name, s.Text, s.Width, s.Values)
			if s.With != "" || s.From != 0 {
				write(s.With, s.From, s.To)
			}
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
