package rule

import (
	"slices"
	"strconv"
	"strings"

	"nesso/engine/report"
)

const emailField, phoneField = "emailAddress", "phoneNumber"

// Repeatable says whether several mapping rows may fill a field, each with a Type.
func Repeatable(field string) bool { return field == emailField || field == phoneField }

// Slots names what each mapping row fills: its field or, with a type, phoneNumber:Mobile. The second row of
// one type is phoneNumber:Mobile:2. The history and the memory go by these names, so they never change.
func Slots(mapping []MappingRow) []string {
	slots, seen := make([]string, len(mapping)), map[string]int{}
	for i, row := range mapping {
		slot := row.Field + ":" + strings.TrimSpace(row.Type)
		if seen[slot]++; seen[slot] > 1 && Repeatable(row.Field) {
			slot += ":" + strconv.Itoa(seen[slot])
		}
		slots[i] = strings.TrimSuffix(slot, ":")
	}
	return slots
}

// SplitSlot gives the field and the type of one of the Slots.
func SplitSlot(slot string) (field, kind string) {
	field, rest, _ := strings.Cut(slot, ":")
	kind, _, _ = strings.Cut(rest, ":")
	return field, kind
}

// SlotField gives the field of one of the Slots.
func SlotField(slot string) string {
	field, _ := SplitSlot(slot)
	return field
}

// checkSlot checks an inbound row against the ones before it.
func (r MappingRow) checkSlot(p *problems, earlier []MappingRow) {
	twice := func(same func(MappingRow) bool) bool {
		return slices.ContainsFunc(earlier, func(other MappingRow) bool { return other.Field == r.Field && same(other) })
	}
	again := twice(func(MappingRow) bool { return true })
	switch {
	case !Repeatable(r.Field):
		p.addIf(again, "field", report.Say("rule.mapping.field_twice").With("field", r.Field))
		p.addIf(!blank(r.Type), "type", report.Say("rule.mapping.type_field").With("field", r.Field))
	case strings.Contains(r.Type, ":"):
		p.add("type", report.Say("rule.mapping.type_form").With("value", r.Type))
	case r.Field == phoneField && blank(r.Type) && twice(func(other MappingRow) bool { return blank(other.Type) }):
		p.add("type", report.Say("rule.mapping.type_needed").With("field", r.Field))
	case r.Unique != nil && *r.Unique && (!blank(r.Type) || twice(func(other MappingRow) bool { return blank(other.Type) })):
		p.add("unique", report.Say("rule.mapping.type_unique").With("field", r.Field))
	}
}
