package value

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

const (
	defaultMaxLength = 255
	maxItemLength    = 100
)

// Checker validates the fields of one record about to be saved.
type Checker struct {
	Settings
	Schema schema.Schema
	Record table.Record
	IsNew  bool
}

// Check gives the name of the first rule that the field breaks, or "".
func (c Checker) Check(f *schema.Field) string {
	v := c.Record[f.Name]
	switch {
	case f.IsChannel():
		return c.checkChannels(f)
	case f.IsList():
		return c.checkList(f)
	case f.IsNumber():
		return c.checkNumber(f)
	}
	switch f.Type {
	case "link", "linkMultiple":
		return c.checkLink(f)
	case "enum":
		return c.checkEnum(f)
	case "date":
		return checkMoment(f, v, time.DateOnly)
	case "datetime":
		return checkMoment(f, v, time.DateTime)
	case "varchar", "text", "wysiwyg", "url", "barcode":
		return checkText(f, v)
	case "jsonObject":
		return failing("valid", v != nil && c.Record.Object(f.Name) == nil)
	}
	return ""
}

func failing(rule string, broken bool) string {
	if broken {
		return rule
	}
	return ""
}

func checkText(f *schema.Field, v any) string {
	s, limit := Text(v), f.MaxLength
	if limit == 0 && !f.IsLongText() {
		limit = defaultMaxLength
	}
	switch {
	case s == "":
		return failing("required", f.Required)
	case limit > 0 && utf8.RuneCountInString(s) > limit:
		return "maxLength"
	case f.Type == "url":
		return failing("valid", !matches("$uriOptionalProtocol", s))
	}
	return failing("pattern", !matches(f.Pattern, s))
}

func checkMoment(f *schema.Field, v any, layout string) string {
	if v == nil {
		return failing("required", f.Required)
	}
	moment, err := time.Parse(layout, Text(v))
	return failing("valid", err != nil || moment.Format(layout) != v)
}

func (c Checker) checkEnum(f *schema.Field) string {
	s, options := c.Record.Text(f.Name), c.Schema.Options(f)
	switch {
	case f.Required && c.Record[f.Name] == nil:
		return "required"
	case options != nil && (c.Record.Has(f.Name) || !c.IsNew) && !slices.Contains(options, s):
		return "valid"
	}
	return failing("maxLength", f.MaxLength > 0 && utf8.RuneCountInString(s) > f.MaxLength)
}

func (c Checker) checkNumber(f *schema.Field) string {
	v := c.Record[f.Name]
	n, isNumber := v.(float64)
	switch {
	case f.Required && (v == nil || f.Type == "currency" && c.Record.Text(f.Name+"Currency") == ""):
		return "required"
	case v != nil && !isNumber:
		return "valid"
	case f.Type == "int" && (n > math.MaxInt32 || n < math.MinInt32):
		return "rangeInternal"
	case f.Type == "currency" && !c.hasValidCurrency(f):
		return "validCurrency"
	case isNumber && f.Min != nil && n < *f.Min:
		return "min"
	}
	return failing("max", isNumber && f.Max != nil && n > *f.Max)
}

func (c Checker) hasValidCurrency(f *schema.Field) bool {
	if c.Record[f.Name] == nil && c.Record[f.Name+"Currency"] == nil {
		return true
	}
	return slices.Contains(c.Currencies, c.Record.Text(f.Name+"Currency"))
}

func (c Checker) checkList(f *schema.Field) string {
	raw, isList := c.Record[f.Name].([]any)
	items, options := c.Record.Texts(f.Name), c.Schema.Options(f)
	pattern, limit := f.Pattern, maxItemLength
	if f.Type == "urlMultiple" {
		pattern, limit = "$uriOptionalProtocol", defaultMaxLength
	}
	some := func(broken func(string) bool) bool { return slices.ContainsFunc(items, broken) }
	switch {
	case !isList && c.Record[f.Name] != nil:
		return "array"
	case len(items) != len(raw):
		return "arrayOfString"
	case options != nil && !f.AllowCustomOptions && some(func(s string) bool { return !slices.Contains(options, s) }):
		return "valid"
	case f.Required && len(items) == 0:
		return "required"
	case f.MaxCount > 0 && len(items) > f.MaxCount:
		return "maxCount"
	case some(func(s string) bool { return utf8.RuneCountInString(s) > limit }):
		return "maxItemLength"
	case some(func(s string) bool { return s != "" && !matches(pattern, s) }):
		return "pattern"
	}
	refusesEmpty := f.NoEmptyString || f.Type == "urlMultiple"
	return failing("noEmptyString", refusesEmpty && slices.Contains(items, "") && !slices.Contains(options, ""))
}

func (c Checker) checkLink(f *schema.Field) string {
	ids := c.Record.Texts(f.Attributes()[0].Name)
	if len(ids) == 0 {
		return failing("required", f.Required)
	}
	return failing("pattern", slices.ContainsFunc(ids, func(id string) bool { return !matches("$id", id) }))
}

var compiled sync.Map // pattern → *regexp.Regexp, nil when Go cannot read it

// matches accepts anything under a pattern that only PCRE understands.
func matches(pattern, s string) bool {
	if pattern == "" {
		return true
	}
	cached, known := compiled.Load(pattern)
	if !known {
		source := pattern
		if name, isNamed := strings.CutPrefix(pattern, "$"); isNamed && schema.Patterns[name] != "" {
			source = schema.Patterns[name]
		}
		cached, _ = regexp.Compile("^" + source + "\n?$") // PCRE's $ also matches before a last newline
		compiled.Store(pattern, cached)
	}
	expression := cached.(*regexp.Regexp)
	return expression == nil || expression.MatchString(s)
}
