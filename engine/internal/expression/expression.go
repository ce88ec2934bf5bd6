// Package expression reads and works out the filters and computed values of a configuration.
//
// The grammar and the parser are those of expr. Its machine is not used, since it counts in floats, cuts texts
// by bytes and reaches Go's methods. The tree becomes functions of a row instead. They have no loops and reach
// nothing but that row, so the length of an expression bounds its work.
package expression

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	// maxLength is in characters, and has room for a list of some hundreds of codes.
	maxLength = 4000
	// maxTerms is needed as well, since the parser repeats the b of a < b < c, however much it holds.
	maxTerms = 4000
)

var errTooLong = report.Say("expression.too_long").Num("max", maxLength)

// Func gives a value for a row's cells. It is safe for concurrent use.
type Func func(cells []source.Cell) (Value, error)

// Read is one use of a column.
type Read struct {
	Column string
	As     Kind
	// Format is that of a date which the locale would not read, as it was typed.
	Format string
}

// World is all that an expression reaches.
type World struct {
	// Reader gives the function that reads a column. An error is a mistake in the expression.
	Reader func(Read) (Func, error)
	// Spell writes a value as the source would.
	Spell func(Value) string
	// Today counts by its date alone.
	Today time.Time
}

// Program is an expression that has been checked.
type Program struct {
	Kind  Kind
	Reads []Read
	// UsesToday is true when the same cells may give another value tomorrow.
	UsesToday bool

	run Func
}

// Run works the expression out for one row. Its errors are those of the World's readers, or report.Messages.
func (p *Program) Run(cells []source.Cell) (Value, error) {
	v, err := p.run(cells)
	v.Kind, v.Number = p.Kind, settled(v.Number)
	return v, err
}

// Compile checks an expression. The error is a report.Message that gives the place of the mistake.
func Compile(text string, world World) (*Program, error) {
	if utf8.RuneCountInString(text) > maxLength {
		return nil, errTooLong
	}
	c := &compiler{World: world, text: []rune(text), program: &Program{}}
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, c.unreadable(err)
	}
	whole, err := c.compile(tree.Node)
	if err != nil {
		return nil, err
	}
	c.program.Kind, c.program.run = whole.kind, whole.run
	return c.program, nil
}

type compiler struct {
	World
	text    []rune
	terms   int
	program *Program
}

// term is a part of an expression.
type term struct {
	kind Kind
	run  Func
	node ast.Node
}

func (c *compiler) unreadable(err error) error {
	at := len(c.text)
	if syntax, ok := errors.AsType[*file.Error](err); ok && !strings.Contains(syntax.Message, "EOF") {
		if at = syntax.From; strings.Contains(syntax.Message, "not terminated") {
			return c.mistakeAt(c.lastOpening(), report.Say("expression.open_quote"))
		}
	}
	if at >= len(c.text) {
		return report.Say("expression.unfinished").Num("place", len(c.text))
	}
	return c.mistakeAt(at, report.Say("expression.syntax"))
}

// lastOpening finds the quote that opens the last text, since the lexer only tells where it gave up.
func (c *compiler) lastOpening() (at int) {
	var open rune
	for i := 0; i < len(c.text); i++ {
		switch r := c.text[i]; {
		case open == 0 && strings.ContainsRune("\"'`", r):
			open, at = r, i
		case r == '\\' && open != '`':
			i++
		case r == open:
			open = 0
		}
	}
	return at
}

func (c *compiler) mistake(node ast.Node, why report.Message) error {
	return c.mistakeAt(node.Location().From, why)
}

func (c *compiler) mistakeAt(at int, why report.Message) error {
	const shown = 24
	at = max(0, min(at, len(c.text)))
	near := string(c.text[at:min(at+shown, len(c.text))])
	if at+shown < len(c.text) {
		near += "…"
	}
	return report.Say("expression.mistake").Num("place", at+1).With("near", near).Because(why)
}
