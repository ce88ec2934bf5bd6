package espo

import "strings"

// Filter is one condition of a list. Values always travel as text, since MariaDB compares a number loosely.
// On MariaDB, comparisons also ignore letter case, accents and trailing spaces.
type Filter struct {
	Type      string `json:"type"`
	Attribute string `json:"attribute,omitempty"`
	Value     any    `json:"value,omitempty"`
}

// Equals matches one value. The empty text matches nothing.
func Equals(attribute, value string) Filter { return Filter{"equals", attribute, value} }

// OneOf matches any of a few values. Client.In takes any number of them.
func OneOf(attribute string, values ...string) Filter {
	return Filter{"in", attribute, orEmpty(values)}
}

// IsNull matches an empty field.
func IsNull(attribute string) Filter { return Filter{Type: "isNull", Attribute: attribute} }

// NotNull matches a field that has a value.
func NotNull(attribute string) Filter { return Filter{Type: "isNotNull", Attribute: attribute} }

// After matches what is strictly greater.
func After(attribute, value string) Filter { return Filter{"after", attribute, value} }

// Below matches what is strictly less.
func Below(attribute, value string) Filter { return Filter{"before", attribute, value} }

// AtLeast matches what is equal or greater.
func AtLeast(attribute, value string) Filter { return Filter{"greaterThanOrEquals", attribute, value} }

// NotEquals matches any other value, and no empty field.
func NotEquals(attribute, value string) Filter { return Filter{"notEquals", attribute, value} }

// Contains takes text literally.
func Contains(attribute, text string) Filter {
	return Filter{"contains", attribute, wildcards.Replace(text)}
}

// Lacks is the opposite of Contains, and matches no empty field.
func Lacks(attribute, text string) Filter {
	return Filter{"notContains", attribute, wildcards.Replace(text)}
}

var wildcards = strings.NewReplacer(`\`, `\\`, `_`, `\_`, `%`, `\%`)

// StartsWith takes prefix literally.
func StartsWith(attribute, prefix string) Filter {
	return Filter{"startsWith", attribute, wildcards.Replace(prefix)}
}

// EndsWith takes suffix literally.
func EndsWith(attribute, suffix string) Filter {
	return Filter{"endsWith", attribute, wildcards.Replace(suffix)}
}

// Spread matches a value that has the characters of text in their order, with anything around and between them.
func Spread(attribute, text string) Filter {
	pattern := []string{""}
	for _, r := range text {
		pattern = append(pattern, wildcards.Replace(string(r)))
	}
	return Filter{"like", attribute, strings.Join(pattern, "%") + "%"}
}

// Or matches what any of the filters matches.
func Or(filters ...Filter) Filter { return Filter{Type: "or", Value: orEmpty(filters)} }

// And matches what all of the filters match.
func And(filters ...Filter) Filter { return Filter{Type: "and", Value: orEmpty(filters)} }

// orEmpty keeps a nil list from travelling as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
