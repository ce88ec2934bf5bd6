package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var xlsxFormat = fileFormat{extensions: []string{".xlsx"}, hasSheets: true, recognises: startsWith("PK\x03\x04"), read: (*Reader).findInWorkbook}

// workbook leaves the outline (sheets, styles, date system) to excelize and streams the cells itself:
// excelize's row iterator gives neither a cell's type nor its style, and takes a damaged sheet for a shorter one.
type workbook struct {
	parts    map[string]*zip.File // by lower-case name
	sheets   []sheet
	date1904 bool
	strings  *sharedStrings
	formats  []format
}

type sheet struct {
	name, part string
	visible    bool
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// findInWorkbook takes the sheet of the setting, or else the first visible one that has the wanted columns.
func (r *Reader) findInWorkbook(ctx context.Context) (layout, error) {
	book, err := openWorkbook(ctx, r.data)
	if err != nil {
		return layout{}, damaged(err)
	}
	var names []string
	for _, s := range book.sheets {
		names = append(names, s.name)
	}
	tried := slices.DeleteFunc(slices.Clone(book.sheets), func(s sheet) bool { return !s.visible })
	named := slices.IndexFunc(book.sheets, func(s sheet) bool { return source.SameColumn(s.name, r.conn.Sheet) })
	if named >= 0 {
		tried = book.sheets[named : named+1]
	}
	best, err := r.bestSheet(ctx, book, tried)
	if err != nil {
		return layout{}, err
	}
	if r.conn.Sheet != "" && named < 0 && !best.export {
		return layout{}, source.Fault{Message: report.Say("source.missing_sheet").With("sheet", r.conn.Sheet).With("found", list(names))}
	}
	l, err := r.layOut(best)
	l.sheets = names
	return l, err
}

func (r *Reader) bestSheet(ctx context.Context, book *workbook, sheets []sheet) (*head, error) {
	best := &head{}
	for _, s := range sheets {
		h, err := r.readHead(ctx, grid{open: func() (records, error) { return book.openSheet(s) }})
		if err != nil {
			return nil, err
		}
		if h.fault != nil && h.matches == 0 {
			return h, nil // it may be the sheet that was meant, and the next one last year's
		}
		if len(best.rows) == 0 || h.matches > best.matches {
			best = h
		}
		isCover := len(best.rows) == 0 || len(r.columns) == 0 && best.rows[best.header].filled() < 2
		if isCover && len(h.rows) > 0 && h.rows[h.header].filled() > 1 {
			best, isCover = h, false
		}
		if !isCover && (r.conn.NoHeader || best.matches == len(r.columns)) {
			break
		}
	}
	return best, nil
}

func openWorkbook(ctx context.Context, data *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, err
	}
	book := &workbook{parts: map[string]*zip.File{}}
	var unpacked uint64
	for _, part := range archive.File {
		// archive/zip fails a part that outgrows its stated size, so the sum can be trusted.
		if unpacked += min(part.UncompressedSize64, MaxUnpackedSize+1); unpacked > MaxUnpackedSize {
			return nil, unpackedTooLarge(MaxUnpackedSize)
		}
		book.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	root, err := book.relations("")
	if err != nil {
		return nil, err
	}
	main := targetOf(root, "/officeDocument")
	related, err := book.relations(main)
	if err != nil {
		return nil, err
	}
	if err := book.readOutline(main, related); err != nil {
		return nil, err
	}
	book.strings, err = book.readStrings(ctx, targetOf(related, "/sharedStrings"))
	return book, err
}

// relations lists the parts that one part refers to, with their targets as keys of parts.
func (b *workbook) relations(from string) ([]relation, error) {
	dir, name := path.Split(from)
	content, err := b.readSmall(dir + "_rels/" + name + ".rels")
	if err != nil {
		return nil, err
	}
	var file struct{ Relationship []relation }
	if err := xml.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	for i, rel := range file.Relationship {
		if !path.IsAbs(rel.Target) {
			rel.Target = path.Join(dir, rel.Target)
		}
		file.Relationship[i].Target = strings.ToLower(strings.TrimPrefix(rel.Target, "/"))
	}
	return file.Relationship, nil
}

func targetOf(relations []relation, kind string) string {
	for _, rel := range relations {
		if strings.HasSuffix(rel.Type, kind) {
			return rel.Target
		}
	}
	return ""
}

func (b *workbook) open(name string) (io.ReadCloser, error) {
	if b.parts[name] == nil {
		return nil, zip.ErrFormat
	}
	return b.parts[name].Open()
}

func (b *workbook) readSmall(name string) ([]byte, error) {
	part, err := b.open(name)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	if b.parts[name].UncompressedSize64 > MaxOutlineSize {
		return nil, unpackedTooLarge(MaxOutlineSize)
	}
	return io.ReadAll(part)
}

// readOutline shows excelize a workbook with no cells, since it unpacks all that it is given.
func (b *workbook) readOutline(main string, related []relation) error {
	outline := excelize.NewFile()
	outline.WorkBook, outline.Styles = nil, nil
	for name, part := range map[string]string{"xl/workbook.xml": main, "xl/styles.xml": targetOf(related, "/styles")} {
		if part == "" {
			continue
		}
		content, err := b.readSmall(part)
		if err != nil {
			return err
		}
		outline.Pkg.Store(name, bytes.TrimPrefix(content, []byte(byteOrderMark)))
	}
	properties, err := outline.GetWorkbookProps()
	if err != nil {
		return err
	}
	b.date1904 = properties.Date1904 != nil && *properties.Date1904
	for _, s := range outline.WorkBook.Sheets.Sheet {
		at := slices.IndexFunc(related, func(rel relation) bool { return rel.ID == s.ID })
		if at < 0 {
			return zip.ErrFormat
		}
		if strings.HasSuffix(related[at].Type, "/worksheet") {
			b.sheets = append(b.sheets, sheet{s.Name, related[at].Target, cmp.Or(s.State, "visible") == "visible"})
		}
	}
	if len(b.sheets) == 0 {
		return zip.ErrFormat
	}
	b.formats, err = readFormats(outline)
	return err
}

func unpackedTooLarge(limit int64) error {
	return source.Fault{Message: report.Say("source.unpacked_too_large").Num("limit", int(limit/megabyte))}
}

// damaged blames the workbook for any error but a failure to read its bytes.
func damaged(err error) error {
	_, unread := errors.AsType[*fs.PathError](err)
	_, explained := errors.AsType[report.Message](err)
	if unread || explained || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return source.Fault{Message: report.Say("source.damaged_workbook")}
}
