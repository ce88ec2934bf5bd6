package crm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Rule is one of the two kinds of Dynamic Logic that Espo applies to its API.
type Rule struct {
	Field string
	// Required makes the field required while the record, as it would be saved, meets the condition.
	// Otherwise the field is read-only while the record, as it was saved, meets it.
	Required bool
	When     Condition
}

// Condition is a test of one attribute or, with the types and, or and not, of its Parts.
type Condition struct {
	Type, Attribute string
	Value           json.RawMessage
	Parts           []Condition
}

// Truth is a condition's result. Its order makes "and" the least of its parts and "or" the greatest.
type Truth int8

// Maybe is for what only Espo can work out, such as a test of a field that Nesso cannot read.
const (
	No Truth = iota - 1
	Maybe
	Yes
)

func truth(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// Attributes are those of a record that the condition tests.
func (c Condition) Attributes() (attributes []string) {
	if c.Attribute != "" && c.Attribute[0] != '$' {
		attributes = append(attributes, c.Attribute)
	}
	for _, part := range c.Parts {
		attributes = append(attributes, part.Attributes()...)
	}
	slices.Sort(attributes)
	return slices.Compact(attributes)
}

// Check tests a record, whose attributes get gives, or nil for one that is not known. now is in Espo's zone.
func (c Condition) Check(get func(attribute string) json.RawMessage, now time.Time) Truth {
	switch c.Type {
	case "and", "not":
		all := Yes
		for _, part := range c.Parts {
			all = min(all, part.Check(get, now))
		}
		if c.Type == "not" {
			return -all
		}
		return all
	case "or":
		some := No
		for _, part := range c.Parts {
			some = max(some, part.Check(get, now))
		}
		return some
	}
	var has, wanted any
	if json.Unmarshal(get(c.Attribute), &has) != nil {
		return Maybe
	}
	_ = json.Unmarshal(c.Value, &wanted) // some tests take no value
	if opposite, ok := opposites[c.Type]; ok {
		return -test(opposite, has, wanted, now)
	}
	return test(c.Type, has, wanted, now)
}

var opposites = map[string]string{
	"notEquals": "equals", "isNotEmpty": "isEmpty", "isFalse": "isTrue", "notContains": "contains", "notHas": "has", "notIn": "in",
}

// orders lists the results of a comparison that each test accepts.
var orders = map[string][]int{
	"greaterThan": {1}, "greaterThanOrEquals": {0, 1}, "lessThan": {-1}, "lessThanOrEquals": {-1, 0},
	"inFuture": {1}, "isToday": {0}, "inPast": {-1},
}

func test(kind string, has, wanted any, now time.Time) Truth {
	text, isText := has.(string)
	part, wantsText := wanted.(string)
	list, isList := has.([]any)
	empty := has == nil || has == false || has == "" || isList && len(list) == 0
	switch kind {
	case "equals":
		if _, isObject := has.(map[string]any); isList || isObject {
			return Maybe
		}
		return truth(has == wanted)
	case "isEmpty":
		return truth(empty)
	case "isTrue":
		return truth(!empty && has != 0.0 && has != "0")
	case "contains", "has":
		return truth(isText && wantsText && strings.Contains(text, part) || among(wanted, list))
	case "in":
		options, _ := wanted.([]any)
		return truth(among(has, options))
	case "startsWith":
		return truth(isText && wantsText && strings.HasPrefix(text, part))
	case "endsWith":
		return truth(isText && wantsText && strings.HasSuffix(text, part))
	case "matches":
		if !isText || !wantsText {
			return No
		}
		return matches(text, part)
	case "isToday", "inFuture", "inPast":
		return when(kind, text, now)
	}
	a, isNumber := number(has)
	b, wantsNumber := number(wanted)
	if has == nil {
		// PHP compares nothing with a number as false with that number's truth.
		a, b, isNumber = 0, b*b, true
	}
	if orders[kind] == nil || !isNumber || !wantsNumber {
		return Maybe
	}
	return truth(slices.Contains(orders[kind], cmp.Compare(a, b)))
}

// among takes null for the empty text, as PHP does.
func among(item any, list []any) bool {
	spelt := func(v any) string {
		raw, _ := json.Marshal(v) // it was decoded from JSON
		return Record{"": raw}.Text("")
	}
	return slices.ContainsFunc(list, func(other any) bool { return spelt(other) == spelt(item) })
}

func number(v any) (float64, bool) {
	if text, ok := v.(string); ok {
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil
	}
	n, ok := v.(float64)
	return n, ok
}

// matches takes a pattern as PHP does, between slashes and with its flags after them.
func matches(text, pattern string) Truth {
	end := strings.LastIndexByte(pattern, '/')
	if end < 1 || pattern[0] != '/' {
		return Maybe
	}
	compiled, err := regexp.Compile("(?" + strings.ReplaceAll(pattern[end+1:], "u", "") + ":" + pattern[1:end] + ")")
	if err != nil {
		return Maybe
	}
	return truth(compiled.MatchString(text))
}

// when reads a time in Espo's zone although it is stored in UTC, as Espo does.
func when(kind, text string, now time.Time) Truth {
	if text == "" {
		return No
	}
	layout := time.DateTime
	if kind == "isToday" || len(text) == len(time.DateOnly) {
		layout, text = time.DateOnly, text[:min(len(text), len(time.DateOnly))]
	}
	return truth(slices.Contains(orders[kind], strings.Compare(text, now.Format(layout))))
}
