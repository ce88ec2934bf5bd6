package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/report"
)

// MainKeyField holds the keys of an integration that names no key_field. Like every name that BareField gives,
// it lacks the c that Espo puts before a field added to one of its own entities.
const MainKeyField = "externalKey"

var prefixed = regexp.MustCompile(`^c[A-Z]`)

// BareField spells cShopKey and shopKey alike, since Espo's name for an added field depends on the entity.
func BareField(name string) string {
	if prefixed.MatchString(name) {
		return strings.ToLower(name[1:2]) + name[2:]
	}
	return name
}

// KeyFieldAmong gives the bare name of the field that holds the integration's keys. With key_of that is the
// lender's, which is looked for among all.
func (i Integration) KeyFieldAmong(all []Integration) string {
	name := i.KeyField
	for _, lender := range all {
		if i.KeyOf != "" && lender.ID == i.KeyOf {
			name = lender.KeyField
		}
	}
	return cmp.Or(BareField(name), MainKeyField)
}

// keyFieldForm is what Espo's field manager takes as a name.
var keyFieldForm = regexp.MustCompile(`^[a-z][A-Za-z0-9]{1,49}$`)

// takenFields are Espo's own or prepare's, and hold something else.
var takenFields = []string{"id", "name", "nessoOrigin", "vatNumber", "fiscalCode", "status"}

// HasOwnKeyField is true for a key_field that is well formed, as a draft's may not be, and is not the main one.
func (i Integration) HasOwnKeyField() bool {
	var p problems
	i.checkKeyField(&p)
	return len(p) == 0 && i.KeyFieldAmong(nil) != MainKeyField
}

func (i Integration) checkKeyField(p *problems) {
	var why report.Message
	switch {
	case i.KeyField == "":
		return
	case i.Direction == Outbound:
		why = report.Say("rule.integration.inbound_only").With("key", "key_field")
	case i.KeyOf != "":
		why = report.Say("keys.rule.borrowed").With("other", i.KeyOf)
	case !keyFieldForm.MatchString(i.KeyField):
		why = report.Say("keys.rule.form").With("name", i.KeyField)
	case slices.Contains(takenFields, BareField(i.KeyField)):
		why = report.Say("keys.rule.taken").With("name", i.KeyField)
	default:
		return
	}
	p.add("key_field", why)
}

// checkKeysUnwritten refuses a field that an integration fills and that any keeps its keys in.
func (i Integration) checkKeysUnwritten(p *problems, all []Integration) {
	for _, keeper := range all {
		if keeper.Entity != i.Entity || keeper.KeyField == "" || i.Direction == Outbound {
			continue
		}
		for _, field := range i.Filled() {
			p.addIf(BareField(field) == BareField(keeper.KeyField), "mapping",
				report.Say("keys.rule.written").With("name", field).With("other", keeper.ID))
		}
	}
}
