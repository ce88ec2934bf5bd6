package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source/table/limit"
)

// xlsxBook leaves the outline (sheets, styles, date system) to excelize and streams the cells itself:
// excelize's row iterator gives neither a cell's type nor its style, and takes a damaged sheet for a shorter one.
type xlsxBook struct {
	archive
	sheets   []Sheet
	date1904 bool
	shared   texts
	styles   styles
	merges   map[string]mergeList // by part, once found
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func openXLSX(ctx context.Context, parts archive) ([]Sheet, error) {
	book := &xlsxBook{archive: parts, merges: map[string]mergeList{}}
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
	return book.sheets, book.readShared(ctx, targetOf(related, "/sharedStrings"))
}

// relations lists the parts that one part refers to, with their targets as keys of the archive.
func (b *xlsxBook) relations(from string) ([]relation, error) {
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

// readOutline shows excelize a workbook with no cells, since it unpacks all that it is given.
func (b *xlsxBook) readOutline(main string, related []relation) error {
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
		outline.Pkg.Store(name, bytes.TrimPrefix(content, []byte("\uFEFF")))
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
			open := func(ctx context.Context) (parser, error) { return b.openSheet(ctx, related[at].Target) }
			b.sheets = append(b.sheets, Sheet{s.Name, cmp.Or(s.State, "visible") == "visible", open})
		}
	}
	if len(b.sheets) == 0 {
		return zip.ErrFormat
	}
	return b.readStyles(outline)
}

func (b *xlsxBook) readStyles(outline *excelize.File) error {
	_, err := outline.GetStyle(-1) // no style has this index: the call only makes excelize load them
	loaded := outline.Styles
	if _, unread := errors.AsType[*xml.SyntaxError](err); unread || loaded == nil {
		return errMalformed
	}
	if loaded.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if loaded.NumFmts != nil {
		for _, f := range loaded.NumFmts.NumFmt {
			codes[f.NumFmtID] = f.FormatCode
		}
	}
	ids := make([]int, len(loaded.CellXfs.Xf))
	for i, style := range loaded.CellXfs.Xf {
		if style.NumFmtID != nil {
			ids[i] = *style.NumFmtID
		}
	}
	b.styles = newStyles(ids, codes)
	return nil
}

// readShared reads the table of texts that cells refer to by number.
func (b *xlsxBook) readShared(ctx context.Context, part string) error {
	if b.archive[part] == nil {
		return nil
	}
	if b.archive[part].UncompressedSize64 > limit.Texts {
		return limit.UnpackedTooLarge(limit.Texts)
	}
	t, err := b.tokens(part, 0)
	var item content
	for err == nil {
		var token xml.Token
		token, err = t.next()
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "sst" {
			return t.finish()
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			err = errors.Join(t.readContent("si", &item), ctx.Err())
			b.shared.add(unescape(string(item.text)))
		}
	}
	if errors.Is(err, errLongToken) {
		return limit.TextTooLarge()
	}
	return err
}

// findMerges looks ahead in a sheet, which lists its merged cells after its last row.
func (b *xlsxBook) findMerges(ctx context.Context, part string) (mergeList, error) {
	merges, known := b.merges[part]
	if known {
		return merges, nil
	}
	err := b.findTags(ctx, part, []string{"mergeCell"}, func(found tag) error {
		from, to, isRange := strings.Cut(attribute(found.StartElement, "ref"), ":")
		if !isRange {
			return nil
		}
		if len(merges) == limit.Merges {
			return limit.TooManyMerges()
		}
		left, top, errFrom := excelize.CellNameToCoordinates(from)
		_, bottom, errTo := excelize.CellNameToCoordinates(to)
		if errFrom == nil && errTo == nil {
			merges = append(merges, merge{top, left - 1, bottom - top + 1})
		}
		return nil
	})
	if err == nil {
		merges.sort()
		b.merges[part] = merges
	}
	return merges, err
}
