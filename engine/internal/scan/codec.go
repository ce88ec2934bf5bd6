package scan

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
)

// rowCodec spools a row as numbers and texts in a fixed order. Reading rows back from JSON took a third
// of a large preview's time.
type rowCodec struct{}

func (rowCodec) Encode(data []byte, row plan.Row) ([]byte, error) {
	var problem []byte
	if row.Problem != nil {
		var err error
		if problem, err = json.Marshal(row.Problem); err != nil {
			return nil, err
		}
	}
	number := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	text := func(s string) { number(len(s)); data = append(data, s...) }

	data = binary.AppendUvarint(data, uint64(row.Hash))
	text(row.Identity)
	number(row.Part)
	number(row.Line)
	number(bit(row.Known))
	number(bit(row.Untrusted))
	number(int(row.Doubts))
	number(len(row.Cells))
	for _, cell := range row.Cells {
		text(cell.Text)
		text(cell.Exact)
		text(cell.Earlier)
		number(int(cell.Kind))
	}
	number(len(row.All))
	for _, cell := range row.All {
		text(cell)
	}
	return append(data, problem...), nil
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (rowCodec) Decode(data []byte) (row plan.Row, err error) {
	r := reader{data: data, whole: string(data)}
	row = plan.Row{
		Hash: plan.Hash(r.number()), Identity: strings.Clone(r.text()), Part: int(r.number()), Line: int(r.number()),
		Known: r.number() == 1, Untrusted: r.number() == 1, Doubts: plan.Flags(r.number()),
	}
	row.Cells = make([]source.Cell, r.length())
	for i := range row.Cells {
		row.Cells[i] = source.Cell{Text: r.text(), Exact: r.text(), Earlier: r.text(), Kind: source.Kind(r.number())}
	}
	row.All = make([]string, r.length())
	for i := range row.All {
		row.All[i] = r.text()
	}
	if r.cut {
		return plan.Row{}, errors.New("row cut short")
	}
	if len(r.data) > 0 {
		err = json.Unmarshal(r.data, &row.Problem)
	}
	return row, err
}

// reader gives zeros once the data has run out, and notes it in cut.
type reader struct {
	data []byte
	// whole is all the data in one allocation, which the texts share. One that outlives its batch should be cloned.
	whole string
	cut   bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.data)
	r.data, r.cut = r.data[max(size, 0):], r.cut || size <= 0
	return n
}

func (r *reader) length() int {
	if n := r.number(); n <= uint64(len(r.data)) {
		return int(n)
	}
	r.cut = true
	return 0
}

func (r *reader) text() string {
	n := r.length()
	text := r.whole[len(r.whole)-len(r.data):][:n]
	r.data = r.data[n:]
	return text
}
