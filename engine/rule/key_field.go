package rule

import (
	"cmp"
	"regexp"
	"strings"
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
