package apply

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// importable knows which writes Espo's Import stores just as a POST or a PUT would. In doubt it says no.
type importable struct {
	entity *crm.Entity
	// espoOwned are fields that people write too, as they do the shared ones. Both get the check for a
	// simultaneous save that Espo documents.
	espoOwned map[string]bool
	// amounts are the currency fields that may be empty. An import that updates a record gives each a currency.
	amounts        []string
	defaultedBools []string
}

// newImportable takes the mapping as it is written, since only a run compiles it.
func newImportable(entity *crm.Entity, mapping []rule.MappingRow) importable {
	c := importable{entity: entity, espoOwned: map[string]bool{}}
	for _, row := range mapping {
		if row.Owner == rule.OwnerEspo {
			c.espoOwned[row.Field] = true
		}
	}
	for name, def := range c.entity.Fields {
		switch {
		case def.Type == "currency" && !def.Required && !def.NotStorable:
			c.amounts = append(c.amounts, name)
		case def.Type == "bool" && def.HasDefault:
			c.defaultedBools = append(c.defaultedBools, name)
		}
	}
	return c
}

func (c importable) accepts(d *plan.Decision) bool {
	create := d.Action == report.Create
	if !create {
		espoOwned := func(change plan.Change) bool { return c.espoOwned[change.Field] }
		unwritten := func(amount string) bool { return !d.Patch.Has(amount) }
		// Espo asks for the right to create even of an import that only updates. Without a version number,
		// an import would write over a save that came after the read.
		if !c.entity.CanCreate || d.Version <= 0 || d.WritesShared() || slices.ContainsFunc(d.Changes, espoOwned) || slices.ContainsFunc(c.amounts, unwritten) {
			return false
		}
		// Nothing but its key shows afterwards whether an import carried out a link.
		if d.Action == report.Link && !changesKey(c.entity, d) {
			return false
		}
	}
	for attribute, raw := range d.Patch {
		def := c.fieldOf(attribute)
		// A create's empty cell would leave the field to its default.
		if def == nil || def.ImportDisabled || (create && string(raw) == "null") || !fitsCell(raw) || !fitsType(def, raw, create) {
			return false
		}
	}
	return true
}

// changesKey says whether a write gives its record a key, another key, or none.
func changesKey(entity *crm.Entity, d *plan.Decision) bool {
	key := entity.KeyField()
	return d.Patch.Has(key) && d.Patch.Text(key) != d.Read.Text(key)
}

func (c importable) fieldOf(attribute string) *crm.Field {
	if def := c.entity.Fields[attribute]; def != nil {
		return def
	}
	if def := c.entity.Fields[strings.TrimSuffix(attribute, "Ids")]; def != nil && def.Type == "linkMultiple" {
		return def
	}
	if def := c.entity.Fields[strings.TrimSuffix(attribute, "Id")]; def != nil && def.Type == "link" {
		return def
	}
	return nil
}

// plainURL has only the characters that an import does not escape.
var plainURL = regexp.MustCompile(`^[\w.~:/?#\[\]@!$&'()*+,;=-]*$`)

func fitsType(def *crm.Field, raw json.RawMessage, create bool) bool {
	switch def.Type {
	case "varchar", "text", "barcode", "enum", "bool", "int", "float", "currency", "date", "datetime", "link":
		return true
	case "url":
		return plainURL.MatchString(crm.Record{def.Name: raw}.Text(def.Name))
	case "email", "phone", "linkMultiple":
		return create
	default:
		return create && isList(def)
	}
}

// isList is true of the fields whose items Espo also keeps in a table of their own. Two updates of such
// fields at once can deadlock there, which leaves the record saved and its items not.
func isList(def *crm.Field) bool {
	return def != nil && (def.Type == "multiEnum" || def.Type == "array" || def.Type == "checklist")
}

// unfitStarts are the empty text, which an import takes for null, and the first characters that make Espo's
// CSV reader log a warning. They are spelt as JSON does.
var unfitStarts = [][]byte{[]byte(`""`), []byte(`"\"`), []byte(`",`), []byte(`"\n`)}

// fitsCell also refuses a carriage return, which an import drops, and a text too long to read back in a list.
func fitsCell(raw json.RawMessage) bool {
	return len(raw) < crm.TextCut && !bytes.Contains(raw, []byte(`\r`)) &&
		!slices.ContainsFunc(unfitStarts, func(start []byte) bool { return bytes.HasPrefix(raw, start) })
}
