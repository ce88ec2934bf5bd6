package apply

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// importable knows which writes Espo's Import stores just as a POST or a PUT would. In doubt it says no.
type importable struct {
	entity *crm.Entity
	// guarded are the fields that people write too. They get the check for a simultaneous save that Espo
	// documents, and an e-mail or phone cell would replace all the record's others.
	guarded map[string]bool
	// amounts are the currency fields that may be empty. An import that updates a record gives each a currency.
	amounts        []string
	defaultedBools []string
}

func newImportable(mapping *convert.Mapping) importable {
	c := importable{entity: mapping.Entity, guarded: map[string]bool{}}
	for _, target := range mapping.Targets {
		c.guarded[target.Name()] = target.Owner == rule.OwnerEspo || target.Sharing() != convert.NotShared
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
		guarded := func(change plan.Change) bool { return c.guarded[change.Field] }
		unwritten := func(amount string) bool { return !d.Patch.Has(amount) }
		// Espo asks for the right to create even of an import that only updates. Without a version number,
		// an import would write over a save that came after the read.
		if !c.entity.CanCreate || d.Version <= 0 || slices.ContainsFunc(d.Changes, guarded) || slices.ContainsFunc(c.amounts, unwritten) {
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
