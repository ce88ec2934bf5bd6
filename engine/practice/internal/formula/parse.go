// Package formula runs the small part of Espo's Formula language that a badge script needs.
package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxDepth = 200

var (
	tokenPattern = regexp.MustCompile(`^(?s:\s+|//[^\n]*|/\*.*?\*/|('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|` +
		`[$A-Za-z_][\w\\.]*|\d+(?:\.\d+)?|&&|\|\||[=!<>]=|[-+*=!<>(){},;]))`)
	namePattern = regexp.MustCompile(`^[$A-Za-z_]`)
	unescape    = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t")

	// binaryLevels runs from the loosest operators to the tightest.
	binaryLevels = [][]string{{"||"}, {"&&"}, {"==", "!=", "<", ">", "<=", ">="}, {"+", "-"}, {"*"}}
)

// Script is a parsed formula.
type Script struct{ root node }

// node is an operator or function with its operands, or a leaf.
type node struct {
	op       string
	name     string
	value    any
	operands []node
}

// Parse checks the syntax only: as in Espo, an unknown function fails when it is called.
func Parse(source string) (*Script, error) {
	var p parser
	for source != "" {
		match := tokenPattern.FindStringSubmatch(source)
		if match == nil {
			return nil, errors.New("unexpected character")
		}
		if match[1] != "" {
			p.tokens = append(p.tokens, match[1])
		}
		source = source[len(match[0]):]
	}
	root := p.statements("")
	if p.err != nil {
		return nil, p.err
	}
	return &Script{root}, nil
}

// parser keeps its first error and then sees only the end of the script.
type parser struct {
	tokens []string
	depth  int
	err    error
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) take() string {
	token := p.peek()
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *parser) accept(token string) bool {
	return p.peek() == token && p.take() == token
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("expected " + token)
	}
}

func (p *parser) fail(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("%s near %q", what, p.peek())
	}
	p.tokens = nil
}

// nest guards the stack against a script that is all brackets.
func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > maxDepth {
		p.fail("nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *parser) statements(end string) node {
	block := node{op: "block"}
	for p.err == nil && p.peek() != end {
		switch {
		case p.accept(";"):
		case p.accept("if"):
			block.operands = append(block.operands, p.conditional())
		default:
			block.operands = append(block.operands, p.expression())
			if p.peek() != end {
				p.expect(";")
			}
		}
	}
	return block
}

func (p *parser) conditional() node {
	defer p.nest()()
	p.expect("(")
	condition := p.expression()
	p.expect(")")
	n := node{op: "if", operands: []node{condition, p.braces()}}
	switch {
	case !p.accept("else"):
	case p.accept("if"):
		n.operands = append(n.operands, p.conditional())
	default:
		n.operands = append(n.operands, p.braces())
	}
	return n
}

func (p *parser) braces() node {
	p.expect("{")
	block := p.statements("}")
	p.expect("}")
	return block
}

func (p *parser) expression() node {
	defer p.nest()()
	left := p.binary(0)
	if left.op == "read" && p.accept("=") {
		return node{op: "assign", name: left.name, operands: []node{p.expression()}}
	}
	return left
}

func (p *parser) binary(level int) node {
	if level == len(binaryLevels) {
		return p.operand()
	}
	left := p.binary(level + 1)
	for slices.Contains(binaryLevels[level], p.peek()) {
		op := p.take()
		left = node{op: op, operands: []node{left, p.binary(level + 1)}}
	}
	return left
}

func (p *parser) operand() node {
	defer p.nest()()
	token := p.take()
	switch {
	case token == "!":
		return node{op: "!", operands: []node{p.operand()}}
	case token == "-":
		return node{op: "-", operands: []node{{op: "value", value: 0.0}, p.operand()}}
	case token == "(":
		inner := p.expression()
		p.expect(")")
		return inner
	case token == "null":
		return node{op: "value"}
	case token == "true" || token == "false":
		return node{op: "value", value: token == "true"}
	case strings.HasPrefix(token, "'") || strings.HasPrefix(token, `"`):
		return node{op: "value", value: unescape.Replace(token[1 : len(token)-1])}
	case namePattern.MatchString(token):
		if p.accept("(") {
			return p.call(token)
		}
		return node{op: "read", name: token}
	}
	number, err := strconv.ParseFloat(token, 64)
	if err != nil {
		p.fail("expected a value")
	}
	return node{op: "value", value: number}
}

func (p *parser) call(name string) node {
	n := node{op: "call", name: name}
	for p.err == nil && !p.accept(")") {
		if len(n.operands) > 0 {
			p.expect(",")
		}
		n.operands = append(n.operands, p.expression())
	}
	if name == "ifThen" || name == "ifThenElse" {
		if len(n.operands) < 2 {
			p.fail("too few arguments")
		}
		n.op = "if"
	}
	return n
}
