package review

import (
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// visibilityFields are those that an integration's visibility writes. They have one owner.
var visibilityFields = []string{"teams", "assignedUser"}

// HandToEspo gives the integration with Espo as the owner of some fields, each named by field or by column.
func HandToEspo(in rule.Integration, fields []string) (rule.Integration, error) {
	in.Mapping = slices.Clone(in.Mapping)
	slots := rule.Slots(in.Mapping)
	for _, name := range fields {
		found := in.Visibility != nil && slices.Contains(visibilityFields, name)
		if found {
			visibility := *in.Visibility
			visibility.Owner, in.Visibility = rule.OwnerEspo, &visibility
		}
		for i, row := range in.Mapping {
			if row.Field != "" && name != "" && (strings.EqualFold(slots[i], name) || strings.EqualFold(row.Field, name) || source.SameColumn(row.Column, name)) {
				in.Mapping[i].Owner, found = rule.OwnerEspo, true
			}
		}
		if !found {
			mapped := slices.DeleteFunc(slots, func(slot string) bool { return slot == "" })
			return in, report.Say("link.not_mapped").With("name", name).With("fields", strings.Join(mapped, ", "))
		}
	}
	return in, nil
}
