package expression

import (
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

func (c *compiler) compile(node ast.Node) (t term, err error) {
	if c.terms++; c.terms > maxTerms {
		return t, errTooLong
	}
	switch n := node.(type) {
	case *ast.NilNode:
		t = constant(Nothing, Value{Empty: true})
	case *ast.StringNode:
		if t = constant(Text, Value{Text: n.Value}); n.Value == "" {
			t = constant(Nothing, Value{Empty: true})
		}
	case *ast.BoolNode:
		t = constant(YesNo, Value{Yes: n.Value})
	case *ast.IntegerNode:
		t = constant(Number, wholeNumber(n.Value))
	case *ast.FloatNode:
		t, err = c.fraction(n)
	case *ast.IdentifierNode:
		err = c.mistake(n, report.Say("expression.bare_name").With("name", n.Value))
	case *ast.UnaryNode:
		t, err = c.unary(n)
	case *ast.BinaryNode:
		t, err = c.binary(n)
	case *ast.ConditionalNode:
		t, err = c.choice(n)
	case *ast.SliceNode:
		t, err = c.slice(n)
	case *ast.BuiltinNode:
		t, err = c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		t, err = c.callee(n)
	case *ast.MemberNode:
		err = c.mistake(n, report.Say("expression.no_method"))
	default:
		err = c.unknown(node)
	}
	t.node = node
	return t, err
}

func (c *compiler) unknown(node ast.Node) error {
	return c.mistake(node, report.Say("expression.unsupported"))
}

// compileAs compiles nodes that must all be of one kind.
func (c *compiler) compileAs(kind Kind, nodes ...ast.Node) ([]term, error) {
	terms := make([]term, len(nodes))
	for i, node := range nodes {
		var err error
		if terms[i], err = c.compile(node); err != nil {
			return nil, err
		}
		if err := c.want(kind, terms[i]); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

// compileAlike compiles nodes that must be of the kind of the first which has one.
func (c *compiler) compileAlike(nodes ...ast.Node) (kind Kind, terms []term, err error) {
	for _, node := range nodes {
		t, err := c.compile(node)
		if err != nil {
			return kind, nil, err
		}
		if kind == Nothing {
			kind = t.kind
		}
		if err := c.want(kind, t); err != nil {
			return kind, nil, err
		}
		terms = append(terms, t)
	}
	return kind, terms, nil
}

func (c *compiler) want(kind Kind, t term) error {
	if t.kind == kind || t.kind == Nothing {
		return nil
	}
	return c.mistake(t.node, report.Say("expression.wrong_kind").Because(kind.name()))
}

func constant(kind Kind, v Value) term {
	return term{kind: kind, run: func([]source.Cell) (Value, error) { return v, nil }}
}

func ofOne(kind Kind, a term, do func(Value) (Value, error)) term {
	return term{kind: kind, run: func(cells []source.Cell) (Value, error) {
		v, err := a.run(cells)
		if err != nil {
			return v, err
		}
		return do(v)
	}}
}

func ofTwo(kind Kind, a, b term, do func(a, b Value) (Value, error)) term {
	return term{kind: kind, run: func(cells []source.Cell) (Value, error) {
		left, err := a.run(cells)
		if err != nil {
			return left, err
		}
		right, err := b.run(cells)
		if err != nil {
			return right, err
		}
		return do(left, right)
	}}
}

// likeThousands matches 1.000 and 2.500, which an Italian would take for thousands.
var likeThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d\d0$`)

// fraction reads the number as it was typed, since the parser's float is already inexact.
func (c *compiler) fraction(n *ast.FloatNode) (term, error) {
	typed := strings.ReplaceAll(string(c.text[n.Location().From:n.Location().To]), "_", "")
	number, err := decimal.NewFromString(typed)
	if err != nil || number.Exponent() < -keptDecimals || number.NumDigits()+int(number.Exponent()) > MaxDigits {
		return term{}, c.mistake(n, errTooLarge)
	}
	if likeThousands.MatchString(typed) {
		return term{}, c.mistake(n, report.Say("expression.thousands").With("whole", strings.Replace(typed, ".", "", 1)).With("fraction", number.String()))
	}
	return constant(Number, Value{Number: number}), nil
}

func (c *compiler) choice(n *ast.ConditionalNode) (term, error) {
	conditions, err := c.compileAs(YesNo, n.Cond)
	if err != nil {
		return term{}, err
	}
	n.SetLocation(n.Cond.Location()) // the parser leaves it at the end, or nowhere
	kind, branches, err := c.compileAlike(n.Exp1, n.Exp2)
	return term{kind: kind, run: func(cells []source.Cell) (Value, error) {
		switch v, err := conditions[0].run(cells); {
		case err != nil:
			return v, err
		case v.Yes:
			return branches[0].run(cells)
		}
		return branches[1].run(cells)
	}}, err
}

// slice counts characters from 0, or from the end when negative, and stops at the ends of the text.
func (c *compiler) slice(n *ast.SliceNode) (term, error) {
	from, to := n.From, n.To
	if from == nil {
		from = &ast.IntegerNode{}
	}
	if to == nil {
		to = &ast.IntegerNode{Value: maxTextBytes}
	}
	texts, err := c.compileAs(Text, n.Node)
	if err != nil {
		return term{}, err
	}
	ends, err := c.compileAs(Number, from, to)
	if err != nil {
		return term{}, err
	}
	return ofAll(Text, append(texts, ends...), func(v []Value) (Value, error) {
		letters := []rune(v[0].Text)
		var places [2]int
		for i := range places {
			at, err := v[1+i].count()
			if err != nil {
				return Value{}, err
			}
			if at < 0 {
				at += len(letters)
			}
			places[i] = max(0, min(at, len(letters)))
		}
		return Value{Text: string(letters[places[0]:max(places[0], places[1])])}, nil
	}), nil
}

func ofAll(kind Kind, terms []term, do func([]Value) (Value, error)) term {
	return term{kind: kind, run: func(cells []source.Cell) (_ Value, err error) {
		values := make([]Value, len(terms))
		for i, t := range terms {
			if values[i], err = t.run(cells); err != nil {
				return Value{}, err
			}
		}
		return do(values)
	}}
}
