package table

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/safecsv"
)

// splice replaces a stretch of the decoded text.
type splice struct {
	start, end int64
	text       string
}

// Rewrite copies a text file to w with the edited cells changed and every other byte as it was.
// It writes nothing if any edit cannot be made faithfully.
func (r *Reader) Rewrite(ctx context.Context, w io.Writer, identity []string, edits []source.Edit) error {
	if found, err := r.fileFormat(); err != nil {
		return err
	} else if found != &textFormat {
		return report.Say("source.write_back_workbook")
	}
	set, err := r.charset(r.conn.Encoding)
	if err != nil {
		return err
	}
	splices, err := r.splices(ctx, set, identity, edits)
	if err != nil {
		return err
	}
	if err := r.checkReversible(set); err != nil {
		return err
	}
	return r.copySpliced(w, set, splices)
}

func (r *Reader) splices(ctx context.Context, set charset, identity []string, edits []source.Edit) ([]splice, error) {
	pending, columns := map[int][]source.Edit{}, slices.Concat(r.columns, identity)
	for _, edit := range edits {
		pending[edit.Line] = append(pending[edit.Line], edit)
		if !slices.Contains(columns, edit.Column) {
			columns = append(columns, edit.Column)
		}
	}
	e := editor{Reader: NewReader(r.data, r.data.Size(), r.conn, columns), set: set, identity: identity}
	if err := e.find(ctx); err != nil {
		return nil, err
	}
	var refusal error
	err := e.layout.walk(ctx, func(row source.Row, rec *record) bool {
		refusal = e.edit(row, rec, pending[row.Line])
		delete(pending, row.Line)
		return refusal == nil
	})
	if err = cmp.Or(refusal, err); err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if pending[edit.Line] != nil {
			return nil, wrongRow(edit)
		}
	}
	return e.splices, nil
}

// editor turns edits into splices, in the order of the file.
type editor struct {
	*Reader
	set      charset
	identity []string
	splices  []splice
}

func (e *editor) edit(row source.Row, rec *record, edits []source.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	texts := map[int]string{}
	for _, edit := range edits {
		if row.Flaw != nil || !e.sameIdentity(row, edit) {
			return wrongRow(edit)
		}
		at := e.layout.positions[slices.Index(e.columns, edit.Column)]
		if edit.Value.Text == rec.cells[at] {
			continue
		}
		text, err := e.spell(edit, rec.spans[at].quoted())
		if err != nil {
			return err
		}
		texts[at] = text
	}
	for at, cell := range rec.spans {
		if text, ok := texts[at]; ok {
			e.splices = append(e.splices, splice{rec.offset + int64(cell.start), rec.offset + int64(cell.end), text})
		}
	}
	return nil
}

func (e *editor) sameIdentity(row source.Row, edit source.Edit) bool {
	return slices.EqualFunc(e.identity, edit.Identity, func(column string, cell source.Cell) bool {
		return strings.TrimSpace(row.Cells[slices.Index(e.columns, column)].Text) == strings.TrimSpace(cell.Text)
	})
}

// spell gives a value as the file must have it. Another program reads this file back, so a value is never
// altered to make it fit: an apostrophe before a formula, or a ? for a letter, would become that program's data.
func (e *editor) spell(edit source.Edit, quoted bool) (string, error) {
	text := edit.Value.Text
	if e.layout.export {
		text = safecsv.Guard(KeepSpelling(text))
	} else if safecsv.RunsAsFormula(text) {
		return "", about(edit, report.Say("source.write_back_formula"))
	}
	if _, err := e.set.encoding.NewEncoder().String(text); err != nil || strings.Contains(text, "\x00") {
		return "", about(edit, report.Say("source.write_back_encoding").With("encoding", e.set.name))
	}
	if quoted || isNull(text) && !e.conn.NullIsText || safecsv.NeedsQuotes(text, e.layout.separator) {
		text = safecsv.Quote(text)
	}
	return text, nil
}

func wrongRow(edit source.Edit) error { return about(edit, report.Say("source.write_back_row")) }

func about(edit source.Edit, message report.Message) error {
	return message.Num("line", edit.Line).With("column", edit.Column)
}

// checkReversible refuses the few encodings that have two spellings for one character.
func (r *Reader) checkReversible(set charset) error {
	original, copied := sha256.New(), sha256.New()
	if _, err := io.Copy(original, r.fromStart()); err != nil {
		return err
	}
	if err := r.copySpliced(copied, set, nil); err != nil || !bytes.Equal(original.Sum(nil), copied.Sum(nil)) {
		return report.Say("source.write_back_irreversible").With("encoding", set.name)
	}
	return nil
}

func (r *Reader) copySpliced(w io.Writer, set charset, splices []splice) error {
	if _, err := w.Write(set.mark); err != nil {
		return err
	}
	text, out := r.decoded(set), transform.NewWriter(w, set.encoding.NewEncoder())
	var done int64
	for _, s := range splices {
		if _, err := io.CopyN(out, text, s.start-done); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, text, s.end-s.start); err != nil {
			return err
		}
		if _, err := io.WriteString(out, s.text); err != nil {
			return err
		}
		done = s.end
	}
	if _, err := io.Copy(out, text); err != nil {
		return err
	}
	return out.Close()
}
