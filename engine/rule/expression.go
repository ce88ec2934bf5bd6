package rule

import (
	"encoding/json"
	"slices"

	"nesso/engine/internal/expression"
	"nesso/engine/report"
)

// Expression works something out from one row, such as `number("saldo") > 0`.
type Expression string

// Only keeps some of the rows: those for which Expression holds, or else those whose column holds a text,
// whatever its letter case. YAML and JSON spell the first as a plain text.
type Only struct {
	Column     string     `json:"column" yaml:"column"`
	Equals     string     `json:"equals" yaml:"equals"`
	Expression Expression `json:"expression,omitempty" yaml:"expression,omitempty"`
}

// onlyKeys is Only without its JSON methods.
type onlyKeys Only

func (o Only) isPlainText() bool { return o.Expression != "" && o.Column+o.Equals == "" }

// MarshalJSON spells an expression as a plain text.
func (o Only) MarshalJSON() ([]byte, error) {
	if o.isPlainText() {
		return json.Marshal(o.Expression)
	}
	return json.Marshal(onlyKeys(o))
}

// UnmarshalJSON reads both spellings.
func (o *Only) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.Expression) == nil {
		return nil
	}
	return json.Unmarshal(data, (*onlyKeys)(o))
}

// Columns are those that the filter reads. A nil one reads none.
func (o *Only) Columns() []string {
	switch {
	case o == nil:
		return nil
	case o.Expression != "":
		return o.Expression.Columns()
	}
	return []string{o.Column}
}

// Mistake gives what keeps the filter from being saved, or nil.
func (o *Only) Mistake() error {
	var p problems
	if o.check(&p); len(p) == 0 {
		return nil
	}
	return p[0].Message
}

func (o *Only) check(p *problems) {
	switch {
	case o == nil:
	case o.Expression == "":
		p.addIf(blank(o.Column), "only.column", report.Say("rule.only.no_column"))
	case !o.isPlainText():
		p.add("only", report.Say("rule.only.both"))
	default:
		if program, err := o.Expression.read(); err != nil {
			p.add("only", report.Say("rule.only.mistake").Because(err))
		} else {
			p.addIf(program.Kind != expression.YesNo, "only", report.Say("rule.only.no_answer"))
		}
	}
}

// read checks the expression. What it gives cannot be run, since it is tied to no source.
func (e Expression) read() (*expression.Program, error) {
	return expression.Compile(string(e), expression.World{Reader: func(read expression.Read) (_ expression.Func, err error) {
		if read.Format != "" {
			_, err = DateFormat(read.Format)
		}
		return nil, err
	}})
}

// Columns are those that the expression reads, each once. One that has a mistake reads none.
func (e Expression) Columns() (columns []string) {
	if e == "" {
		return nil
	}
	program, err := e.read()
	if err != nil {
		return nil
	}
	for _, read := range program.Reads {
		if !hasColumn(columns, read.Column) {
			columns = append(columns, read.Column)
		}
	}
	return slices.Clip(columns)
}

func (r MappingRow) checkValue(p *problems) {
	if r.Value == "" {
		return
	}
	p.addIf(!blank(r.Column), "value", report.Say("rule.value.and_column").With("field", r.Field))
	if _, err := r.Value.read(); err != nil {
		p.add("value", report.Explain(err))
	}
}
