package expression

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// function is the form of a call, with how many arguments it takes.
type function struct {
	name, example string
	least, most   int
}

var functions = []function{
	{"text", `text("prov")`, 1, 1},
	{"number", `number("saldo")`, 1, 1},
	{"day", `day("data")`, 1, 2},
	{"yes", `yes("attivo")`, 1, 1},
	{"today", `today()`, 0, 0},
	{"date", `date("2026-12-31")`, 1, 1},
	{"filled", `filled(text("cellulare"), text("telefono"))`, 1, maxTerms},
	{"round", `round(number("prezzo"), 2)`, 1, 2},
	{"floor", `floor(number("peso"))`, 1, 1},
	{"ceil", `ceil(number("peso"))`, 1, 1},
	{"abs", `abs(number("saldo"))`, 1, 1},
	{"min", `min(number("fido"), 5000)`, 2, maxTerms},
	{"max", `max(number("saldo"), 0)`, 2, maxTerms},
	{"len", `len(text("cap"))`, 1, 1},
	{"upper", `upper(text("prov"))`, 1, 1},
	{"lower", `lower(text("email"))`, 1, 1},
	{"trim", `trim(text("via") + " " + text("civico"))`, 1, 1},
	{"string", `string(number("saldo"))`, 1, 1},
}

var (
	readers      = map[string]Kind{"text": Text, "number": Number, "day": Day, "yes": YesNo}
	textChanges  = map[string]func(string) string{"upper": strings.ToUpper, "lower": strings.ToLower, "trim": strings.TrimSpace}
	numberChange = map[string]func(decimal.Decimal) decimal.Decimal{"floor": decimal.Decimal.Floor, "ceil": decimal.Decimal.Ceil, "abs": decimal.Decimal.Abs}
	dayParts     = map[string]func(time.Time) int{"Year": time.Time.Year, "Month": func(t time.Time) int { return int(t.Month()) }, "Day": time.Time.Day}
)

func (c *compiler) callee(n *ast.CallNode) (term, error) {
	switch callee := n.Callee.(type) {
	case *ast.IdentifierNode:
		return c.call(n, callee.Value, n.Arguments)
	case *ast.MemberNode:
		if name, ok := callee.Property.(*ast.StringNode); ok {
			return c.method(n, name.Value, callee.Node)
		}
	}
	return term{}, c.unknown(n)
}

func (c *compiler) call(node ast.Node, name string, args []ast.Node) (term, error) {
	at := slices.IndexFunc(functions, func(f function) bool { return f.name == name })
	if at < 0 {
		names := make([]string, len(functions))
		for i, f := range functions {
			names[i] = f.name
		}
		return term{}, c.mistake(node, report.Say("expression.no_function").With("name", name).With("known", strings.Join(names, ", ")))
	}
	f := functions[at]
	misused := c.mistake(node, report.Say("expression.form").With("name", name).With("example", f.example))
	if len(args) < f.least || len(args) > f.most {
		return term{}, misused
	}
	switch name {
	case "text", "number", "day", "yes":
		typed := typedTexts(args)
		if typed == nil {
			return term{}, misused
		}
		return c.read(node, Read{Column: typed[0], As: readers[name], Format: strings.Join(typed[1:], "")})
	case "today":
		c.program.UsesToday = true
		return constant(Day, DayOf(c.Today)), nil
	case "date":
		day, err := time.Parse(time.DateOnly, strings.Join(typedTexts(args), ""))
		if err != nil {
			return term{}, misused
		}
		return constant(Day, DayOf(day)), nil
	case "filled":
		return c.filled(args)
	case "min", "max":
		return c.extreme(args, name == "max")
	case "string":
		return c.spelled(args[0])
	case "len", "upper", "lower", "trim":
		return c.ofText(name, args[0])
	}
	return c.ofNumber(name, args)
}

// typedTexts gives nil unless every node is a quoted text that is not blank.
func typedTexts(nodes []ast.Node) (texts []string) {
	for _, node := range nodes {
		typed, ok := node.(*ast.StringNode)
		if !ok || strings.TrimSpace(typed.Value) == "" {
			return nil
		}
		texts = append(texts, typed.Value)
	}
	return texts
}

func (c *compiler) read(node ast.Node, read Read) (term, error) {
	run, err := c.Reader(read)
	if err != nil {
		return term{}, c.mistake(node, report.Explain(err))
	}
	c.program.Reads = append(c.program.Reads, read)
	return term{kind: read.As, run: run}, nil
}

func (c *compiler) filled(args []ast.Node) (term, error) {
	kind, terms, err := c.compileAlike(args...)
	return term{kind: kind, run: func(cells []source.Cell) (v Value, err error) {
		for _, t := range terms {
			if v, err = t.run(cells); err != nil || !kind.isEmpty(v) {
				break
			}
		}
		return v, err
	}}, err
}

// extreme passes over the values that are empty.
func (c *compiler) extreme(args []ast.Node, greatest bool) (term, error) {
	kind, terms, err := c.compileAlike(args...)
	if err == nil && kind != Day {
		err = c.want(Number, terms[0])
	}
	return ofAll(kind, terms, func(values []Value) (Value, error) {
		best := values[0]
		for _, v := range values[1:] {
			if order, _ := kind.order(v, best); !v.Empty && (best.Empty || order > 0 == greatest) {
				best = v
			}
		}
		return best, nil
	}), err
}

func (c *compiler) spelled(arg ast.Node) (term, error) {
	t, err := c.compile(arg)
	return ofOne(Text, t, func(v Value) (Value, error) {
		v.Kind, v.Number = t.kind, settled(v.Number)
		return Value{Text: c.Spell(v)}, nil
	}), err
}

func (c *compiler) ofText(name string, arg ast.Node) (term, error) {
	texts, err := c.compileAs(Text, arg)
	if err != nil {
		return term{}, err
	}
	if change := textChanges[name]; change != nil {
		return ofOne(Text, texts[0], func(v Value) (Value, error) { return Value{Text: change(v.Text)}, nil }), nil
	}
	return ofOne(Number, texts[0], func(v Value) (Value, error) { return wholeNumber(utf8.RuneCountInString(v.Text)), nil }), nil
}

func (c *compiler) ofNumber(name string, args []ast.Node) (term, error) {
	if len(args) == 1 {
		args = []ast.Node{args[0], &ast.IntegerNode{}}
	}
	numbers, err := c.compileAs(Number, args...)
	if err != nil {
		return term{}, err
	}
	change := numberChange[name]
	return ofTwo(Number, numbers[0], numbers[1], func(v, decimals Value) (Value, error) {
		places, err := decimals.count()
		switch {
		case err != nil || v.Empty:
			return v, err
		case change != nil:
			return Value{Number: change(settled(v.Number))}, nil
		}
		return Value{Number: rounded(settled(v.Number), max(-MaxDigits, places))}, nil
	}), nil
}

func (c *compiler) method(n *ast.CallNode, name string, of ast.Node) (term, error) {
	part, moves := dayParts[name], name == "AddDate" && len(n.Arguments) == 3
	if !moves && (part == nil || len(n.Arguments) > 0) {
		return term{}, c.mistake(n, report.Say("expression.no_method"))
	}
	days, err := c.compileAs(Day, of)
	if err != nil {
		return term{}, err
	}
	if moves {
		steps, err := c.compileAs(Number, n.Arguments...)
		return ofAll(Day, append(days, steps...), addDate), err
	}
	return ofOne(Number, days[0], func(v Value) (Value, error) {
		if v.Empty {
			return Value{Empty: true, undated: true}, nil
		}
		return wholeNumber(part(v.Time())), nil
	}), nil
}

// addDate stays within the month that it reaches: a month before 31 March is the last of February.
func addDate(v []Value) (_ Value, err error) {
	var by [3]int
	for i := range by {
		if by[i], err = v[1+i].count(); err != nil || v[0].Empty || v[1+i].undated {
			return Value{Empty: true}, err
		}
	}
	from := v[0].Time()
	last := time.Date(from.Year()+by[0], from.Month()+time.Month(by[1])+1, 0, 0, 0, 0, 0, time.UTC)
	return checkedDay(last.AddDate(0, 0, min(from.Day(), last.Day())-last.Day()+by[2]))
}
