package expression

import (
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

func (c *compiler) unary(n *ast.UnaryNode) (term, error) {
	kind := YesNo
	if n.Operator == "-" || n.Operator == "+" {
		kind = Number
	}
	operands, err := c.compileAs(kind, n.Node)
	if err != nil {
		return term{}, err
	}
	return ofOne(kind, operands[0], func(v Value) (Value, error) {
		if kind == YesNo {
			return Value{Yes: !v.Yes}, nil
		}
		if n.Operator == "-" {
			v.Number = v.Number.Neg()
		}
		return v, nil
	}), nil
}

var (
	orders = map[string]func(int) bool{
		"<": func(order int) bool { return order < 0 }, "<=": func(order int) bool { return order <= 0 },
		">": func(order int) bool { return order > 0 }, ">=": func(order int) bool { return order >= 0 },
	}
	textTests = map[string]func(text, part string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}
)

func (c *compiler) binary(n *ast.BinaryNode) (term, error) {
	switch n.Operator {
	case "&&", "and":
		return c.logic(n, false)
	case "||", "or":
		return c.logic(n, true)
	case "==", "!=", "<", "<=", ">", ">=":
		return c.comparison(n)
	case "in":
		return c.among(n)
	case "contains", "startsWith", "endsWith":
		return c.textTest(n)
	case "matches":
		return c.matches(n)
	case "??":
		return c.filled([]ast.Node{n.Left, n.Right})
	case "+", "-", "*", "/", "%":
		return c.arithmetic(n)
	}
	return term{}, c.unknown(n)
}

// logic leaves the right side unread when the left one gives the deciding answer.
func (c *compiler) logic(n *ast.BinaryNode, deciding bool) (term, error) {
	sides, err := c.compileAs(YesNo, n.Left, n.Right)
	return term{kind: YesNo, run: func(cells []source.Cell) (Value, error) {
		if v, err := sides[0].run(cells); err != nil || v.Yes == deciding {
			return v, err
		}
		return sides[1].run(cells)
	}}, err
}

func (c *compiler) comparison(n *ast.BinaryNode) (term, error) {
	kind, sides, err := c.compileAlike(n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	if holds := orders[n.Operator]; holds != nil {
		if kind == YesNo {
			return term{}, c.want(Number, sides[0])
		}
		return ofTwo(YesNo, sides[0], sides[1], func(a, b Value) (Value, error) {
			order, ordered := kind.order(a, b)
			return Value{Yes: ordered && holds(order)}, nil
		}), nil
	}
	same, wanted := sameness(kind, sides[0], sides[1]), n.Operator == "=="
	return ofTwo(YesNo, sides[0], sides[1], func(a, b Value) (Value, error) { return Value{Yes: same(a, b) == wanted}, nil }), nil
}

// sameness makes a comparison with "" ask whether the other side is empty, which zero is not.
func sameness(kind Kind, a, b term) func(a, b Value) bool {
	if a.kind == Nothing || b.kind == Nothing {
		return func(a, b Value) bool { return kind.isEmpty(a) && kind.isEmpty(b) }
	}
	return kind.same
}

func (c *compiler) among(n *ast.BinaryNode) (term, error) {
	list, isList := n.Right.(*ast.ArrayNode)
	if !isList {
		return term{}, c.mistake(n.Right, report.Say("expression.no_list"))
	}
	kind, terms, err := c.compileAlike(append([]ast.Node{n.Left}, list.Nodes...)...)
	if err != nil {
		return term{}, err
	}
	items := terms[1:]
	tests := make([]func(a, b Value) bool, len(items))
	for i, item := range items {
		tests[i] = sameness(kind, terms[0], item)
	}
	return term{kind: YesNo, run: func(cells []source.Cell) (Value, error) {
		sought, err := terms[0].run(cells)
		for i := 0; i < len(items) && err == nil; i++ {
			var item Value
			if item, err = items[i].run(cells); err == nil && tests[i](sought, item) {
				return Value{Yes: true}, nil
			}
		}
		return Value{}, err
	}}, nil
}

func (c *compiler) textTest(n *ast.BinaryNode) (term, error) {
	sides, err := c.compileAs(Text, n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	holds := textTests[n.Operator]
	return ofTwo(YesNo, sides[0], sides[1], func(a, b Value) (Value, error) { return Value{Yes: holds(folded(a.Text), folded(b.Text))}, nil }), nil
}

// matches takes its pattern only as a typed text, so that it is checked with the rest.
func (c *compiler) matches(n *ast.BinaryNode) (term, error) {
	texts, err := c.compileAs(Text, n.Left)
	if err != nil {
		return term{}, err
	}
	if typed, ok := n.Right.(*ast.StringNode); ok {
		if pattern, err := regexp.Compile(typed.Value); err == nil {
			return ofOne(YesNo, texts[0], func(v Value) (Value, error) { return Value{Yes: pattern.MatchString(v.Text)}, nil }), nil
		}
	}
	return term{}, c.mistake(n.Right, report.Say("expression.pattern"))
}

func (c *compiler) arithmetic(n *ast.BinaryNode) (term, error) {
	left, err := c.compile(n.Left)
	if err != nil {
		return term{}, err
	}
	right, err := c.compile(n.Right)
	if err != nil {
		return term{}, err
	}
	kind, wanted, do := Number, Number, numberOperation(n.Operator)
	switch adds := n.Operator == "+"; {
	case adds && (left.kind == Text || left.kind == Nothing):
		kind, wanted, do = Text, Text, joinTexts
	case n.Operator == "-" && left.kind == Day && right.kind == Day:
		wanted, do = Day, daysBetween
	case adds && left.kind == Day:
		kind, do = Day, moveDay(1)
	case n.Operator == "-" && left.kind == Day:
		kind, do = Day, moveDay(-1)
	default:
		if err := c.want(Number, left); err != nil {
			return term{}, err
		}
	}
	return ofTwo(kind, left, right, do), c.want(wanted, right)
}

// numberOperation adds an empty number as zero, as a missing discount should be. A product or a quotient with
// one is empty, so that a missing price does not become a price of zero.
func numberOperation(operator string) func(a, b Value) (Value, error) {
	do := map[string]func(a, b decimal.Decimal) decimal.Decimal{
		"+": decimal.Decimal.Add, "-": decimal.Decimal.Sub, "*": decimal.Decimal.Mul,
		"%": func(a, b decimal.Decimal) decimal.Decimal { return settled(a).Mod(settled(b)) },
		"/": func(a, b decimal.Decimal) decimal.Decimal { return a.DivRound(b, quotientDecimals) },
	}[operator]
	sums, divides := operator == "+" || operator == "-", operator == "/" || operator == "%"
	return func(a, b Value) (Value, error) {
		switch undated := a.undated || b.undated; {
		case undated, a.Empty && b.Empty, !sums && (a.Empty || b.Empty):
			return Value{Empty: true, undated: undated}, nil
		case divides && settled(b.Number).IsZero():
			return Value{}, errByZero
		}
		return checkedNumber(do(a.Number, b.Number))
	}
}

func joinTexts(a, b Value) (Value, error) {
	if len(a.Text)+len(b.Text) > maxTextBytes {
		return Value{}, errTooLarge
	}
	return Value{Text: a.Text + b.Text}, nil
}

func daysBetween(a, b Value) (Value, error) {
	if a.Empty || b.Empty {
		return Value{Empty: true, undated: true}, nil
	}
	return wholeNumber(int(a.days - b.days)), nil
}

func moveDay(direction int) func(day, by Value) (Value, error) {
	return func(day, by Value) (Value, error) {
		days, err := by.count()
		if err != nil || day.Empty || by.undated {
			return Value{Empty: true}, err
		}
		return checkedDay(day.Time().AddDate(0, 0, direction*days))
	}
}
