package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// accepted lists, for each comparison, the results of cmp.Compare that satisfy it.
var accepted = map[string][]int{
	"greaterThan": {1}, "after": {1}, "greaterThanOrEquals": {0, 1},
	"lessThan": {-1}, "before": {-1}, "lessThanOrEquals": {-1, 0},
}

var likeShapes = map[string][2]string{
	"like": {"", ""}, "startsWith": {"", "%"}, "endsWith": {"%", ""}, "contains": {"%", "%"},
}

var opposites = map[string]string{"notEquals": "equals", "notIn": "in", "notLike": "like", "notContains": "contains"}

func (c compiler) condition(kind string, a *schema.Attribute, given any) (filter, error) {
	if results, ok := accepted[kind]; ok {
		return c.comparison(a, given, results), nil
	}
	if shape, ok := likeShapes[kind]; ok {
		return c.like(a, shape[0]+value.Text(given)+shape[1]), nil
	}
	if opposite, ok := opposites[kind]; ok {
		f, err := c.condition(opposite, a, given)
		list, isList := given.([]any)
		excludesNothing := isList && len(list) == 0
		// In SQL, null is neither equal to a value nor different from it.
		return filter{match: func(r table.Record) bool { return excludesNothing || c.Read(r, a) != nil && !f.match(r) }}, err
	}
	list, isList := given.([]any)
	switch {
	case kind == "isNull" || kind == "equals" && given == nil:
		return filter{match: func(r table.Record) bool { return c.Read(r, a) == nil }}, nil
	case kind == "isNotNull":
		return filter{match: func(r table.Record) bool { return c.Read(r, a) != nil }}, nil
	case kind == "isTrue" || kind == "isFalse":
		return filter{match: func(r table.Record) bool { return c.Read(r, a) == (kind == "isTrue") }}, nil
	case isList && (kind == "in" || kind == "equals"):
		return c.oneOf(a, list), nil
	case kind == "equals":
		return c.oneOf(a, []any{given}), nil
	case kind == "in":
		return filter{}, refuse.BadRequest("Bad where item 'in'.")
	}
	return filter{}, unknownType(kind)
}

// some tests an attribute's value; of e-mail addresses and phone numbers, any one will do.
func (c compiler) some(a *schema.Attribute, test func(any) bool) func(table.Record) bool {
	if a.Role == schema.Primary {
		all := a.Name + "Data"
		return func(r table.Record) bool {
			list, _ := r[all].([]any)
			return slices.ContainsFunc(list, test)
		}
	}
	return func(r table.Record) bool {
		v := c.Read(r, a)
		return v != nil && test(v)
	}
}

func (c compiler) oneOf(a *schema.Attribute, list []any) filter {
	var texts []string
	keys, numbers := map[string]bool{}, map[float64]bool{}
	for _, item := range list {
		switch v := operand(a, item).(type) {
		case string:
			texts, keys[table.Fold(v)] = append(texts, v), true
		case float64:
			numbers[v] = true
		}
	}
	f := filter{match: c.some(a, func(v any) bool {
		return keys[table.Fold(value.Text(v))] || len(numbers) > 0 && numbers[leadingNumber(v)]
	})}
	switch {
	case len(numbers) > 0:
	case a.Role == schema.Primary:
		f.probes = []table.Probe{{Attribute: a.Name + "Data", Texts: texts}}
	case a.Role == schema.Stored:
		f.probes = []table.Probe{{Attribute: a.Name, Texts: texts}}
		if len(texts) == 1 && a.Name == c.orderBy {
			f.floor = table.SortKey(texts[0])
		}
	}
	return f
}

func (c compiler) comparison(a *schema.Attribute, given any, results []int) filter {
	bound := operand(a, given)
	text, isText := bound.(string)
	key := table.Fold(text)
	f := filter{match: c.some(a, func(v any) bool {
		if isText {
			return slices.Contains(results, cmp.Compare(table.Fold(value.Text(v)), key))
		}
		return bound != nil && slices.Contains(results, cmp.Compare(leadingNumber(v), leadingNumber(bound)))
	})}
	if isText && a.Name == c.orderBy && a.Role == schema.Stored && !slices.Contains(results, -1) {
		f.floor = table.SortKey(text)
	}
	return f
}

var (
	numberPrefix = regexp.MustCompile(`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	momentPrefix = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?`)
)

// operand casts a filter's value as MariaDB does for the column: to a number, a text or null.
func operand(a *schema.Attribute, given any) any {
	text, isText := given.(string)
	switch {
	case given == nil:
		return nil
	case !isText || a.Field.IsNumber() || a.Field.Type == "bool":
		return leadingNumber(given)
	case a.Field.Type != "date" && a.Field.Type != "datetime":
		return text
	}
	parts := momentPrefix.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "0000-00-00"
	case a.Field.Type == "date":
		return parts[1]
	}
	return parts[1] + " " + cmp.Or(parts[2], "00:00") + cmp.Or(parts[3], ":00")
}

func leadingNumber(v any) float64 {
	if n, ok := v.(float64); ok {
		return n
	}
	n, _ := value.Number(numberPrefix.FindString(value.Text(v)))
	return n
}

func (c compiler) like(a *schema.Attribute, pattern string) filter {
	var source strings.Builder
	escaped := false
	for _, r := range table.FoldLetters(pattern) {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped && r == '%':
			source.WriteString(".*")
		case !escaped && r == '_':
			source.WriteString(".")
		default:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	expression := regexp.MustCompile("(?s)^" + strings.TrimSuffix(source.String()+"$", ".*$"))
	return filter{match: c.some(a, func(v any) bool { return expression.MatchString(table.FoldLetters(value.Text(v))) })}
}
