package editor

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/rule"
)

// operand is the sort of value that a test compares its column with.
type operand uint8

const (
	noOperand operand = iota
	aText
	aList
	aNumber
	aDate
)

// test is an entry of the drop-down. In its form, COLUMN and VALUE stand for what the person chose.
type test struct {
	label, form string
	operand     operand
}

var tests = []test{
	{"form.only.equals", "text(COLUMN) == VALUE", aText},
	{"form.only.differs", "text(COLUMN) != VALUE", aText},
	{"form.only.among", "text(COLUMN) in [VALUE]", aList},
	{"form.only.not_among", "text(COLUMN) not in [VALUE]", aList},
	{"form.only.contains", "text(COLUMN) contains VALUE", aText},
	{"form.only.starts", "text(COLUMN) startsWith VALUE", aText},
	{"form.only.empty", `text(COLUMN) == ""`, noOperand},
	{"form.only.filled", `text(COLUMN) != ""`, noOperand},
	{"form.only.yes", "yes(COLUMN)", noOperand},
	{"form.only.no", "!yes(COLUMN)", noOperand},
	{"form.only.above", "number(COLUMN) > VALUE", aNumber},
	{"form.only.below", "number(COLUMN) < VALUE", aNumber},
	{"form.only.since", "day(COLUMN) >= date(VALUE)", aDate},
	{"form.only.before", "day(COLUMN) < date(VALUE)", aDate},
	{"form.only.this_year", "day(COLUMN).Year() == today().Year()", noOperand},
}

// condition is one line of a filter that is built from drop-downs. test is a place in tests.
type condition struct {
	column, value string
	test          int
}

// conditions must all hold, or with any only one of them.
type conditions struct {
	lines []condition
	any   bool
}

// plainNumber takes either decimal mark, and so no three digits after it: they may be thousands.
var plainNumber = regexp.MustCompile(`^-?\d+([.,](\d\d?|\d{4,}))?$`)

var plainDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

// lacks gives the code of the sentence that says what the line still needs, or nothing.
func (c condition) lacks() string {
	switch operand := tests[c.test].operand; {
	case c.column == "":
		return "form.only.needs_column"
	case operand == aNumber && !plainNumber.MatchString(c.value):
		return "form.only.needs_number"
	case operand == aDate && !plainDate.MatchString(c.value):
		return "form.only.needs_date"
	case operand == aList && c.value == "":
		return "form.only.needs_values"
	}
	return ""
}

// expression leaves a line that lacks something unfinished, so that the filter cannot be saved without it.
func (c condition) expression() string {
	t, value := tests[c.test], strconv.Quote(c.value)
	switch {
	case c.lacks() != "":
		value = ""
		if t.operand == aList {
			value = ","
		}
	case t.operand == aNumber:
		value = strings.Replace(c.value, ",", ".", 1)
	case t.operand == aList:
		var items []string
		for _, item := range strings.FieldsFunc(c.value, func(r rune) bool { return r == ',' || r == ';' }) {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, strconv.Quote(item))
			}
		}
		value = strings.Join(items, ", ")
	}
	return strings.NewReplacer("COLUMN", strconv.Quote(c.column), "VALUE", value).Replace(t.form)
}

func (all conditions) expression() rule.Expression {
	parts := make([]string, len(all.lines))
	for i, line := range all.lines {
		parts[i] = line.expression()
	}
	if all.any {
		return rule.Expression(strings.Join(parts, " || "))
	}
	return rule.Expression(strings.Join(parts, " && "))
}

// only keeps the short form for the one line that it can say.
func (all conditions) only() rule.Only {
	if len(all.lines) == 1 && all.lines[0].test == 0 {
		return rule.Only{Column: all.lines[0].column, Equals: all.lines[0].value}
	}
	return rule.Only{Expression: all.expression()}
}

var (
	quotedText  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	endingDigit = regexp.MustCompile(`-?[\d.]+$`)
)

// conditionsOf reads back what the drop-downs write. It is false for any other expression.
func conditionsOf(only rule.Only) (all conditions, ok bool) {
	if only.Expression == "" {
		return conditions{lines: []condition{{column: only.Column, value: only.Equals}}}, true
	}
	separator := " && "
	if all.any = strings.Contains(string(only.Expression), " || "); all.any {
		separator = " || "
	}
	for part := range strings.SplitSeq(string(only.Expression), separator) {
		line, ok := conditionOf(part)
		if !ok {
			return all, false
		}
		all.lines = append(all.lines, line)
	}
	return all, true
}

// conditionOf tries the later tests first, since "is empty" is also "is equal to" with no text.
func conditionOf(expression string) (condition, bool) {
	texts := quotedText.FindAllString(expression, -1)
	for i := range texts {
		texts[i], _ = strconv.Unquote(texts[i]) // what cannot be read fails the comparison below
	}
	for i, t := range slices.Backward(tests) {
		if len(texts) == 0 {
			break
		}
		line := condition{column: texts[0], value: strings.Join(texts[1:], ", "), test: i}
		if t.operand == aNumber {
			line.value = endingDigit.FindString(expression)
		}
		if line.expression() == expression {
			return line, true
		}
	}
	return condition{}, false
}
