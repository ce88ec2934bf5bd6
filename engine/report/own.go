package report

import (
	"maps"
	"slices"
)

// ownLabels has the label that preparing an Espo gives each of Nesso's fields, under the names that the field has
// on Espo's entities and on custom ones.
var ownLabels = map[string]Message{
	"cExternalKey": Say("prepare.label_key"), "externalKey": Say("prepare.label_key"),
	"cNessoOrigin": Say("prepare.label_badge"), "nessoOrigin": Say("prepare.label_badge"),
	"cVatNumber": Say("prepare.label_vat"), "vatNumber": Say("prepare.label_vat"),
	"cFiscalCode": Say("prepare.label_fiscal_code"), "fiscalCode": Say("prepare.label_fiscal_code"),
	"cStatus": Say("prepare.label_status"), "status": Say("prepare.label_status"),
}

var ownStatuses = map[string]Message{"Active": Say("prepare.label_open"), "Closed": Say("prepare.label_closed")}

// OwnFields are Nesso's fields as preparing makes them, for when Espo cannot be asked.
func OwnFields(lang Language) (fields []Field) {
	for name := range ownLabels {
		field := Field{Name: name, Label: name}
		if name == "cStatus" {
			field.Options = slices.Sorted(maps.Keys(ownStatuses))
		}
		fields = append(fields, field.In(lang))
	}
	return fields
}

// In gives one of Nesso's fields its label and its options in a language, since Espo keeps them in the one in which
// it was prepared. Words that an administrator has chosen stay.
func (f Field) In(lang Language) Field {
	label, own := ownLabels[f.Name]
	if !own {
		return f
	}
	reword := func(current, name string, m Message) string {
		if current == name || current == m.In(English) || current == m.In(Italian) {
			return m.In(lang)
		}
		return current
	}
	f.Label = reword(f.Label, f.Name, label)
	if slices.Equal(f.Options, slices.Sorted(maps.Keys(ownStatuses))) {
		labels := map[string]string{}
		for option, m := range ownStatuses {
			labels[option] = reword(f.OptionLabel(option), option, m)
		}
		f.OptionLabels = labels
	}
	return f
}
