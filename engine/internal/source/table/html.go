package table

import (
	"bytes"
	"context"
	"io"
	"regexp"

	"nesso/engine/internal/source/table/limit"
	"nesso/engine/internal/source/table/workbook"
)

// htmlFormat has no ending of its own: programs name such a page .xls, so that Excel opens it.
var htmlFormat = fileFormat{hasSheets: true, recognises: isHTML, read: (*Reader).findInHTML}

var (
	htmlStart       = regexp.MustCompile(`(?is)^\s*(<(!doctype\s+html|html|head|body|meta|style|table)[\s>]|<[a-z!?].*<(html|table)[\s>])`)
	declaredCharset = regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w-]+)`)
)

func isHTML(start []byte) bool { return htmlStart.Match(asASCII(start)) }

// asASCII lets a pattern match the start of a text in UTF-8 or UTF-16, with or without its byte order mark.
func asASCII(start []byte) []byte {
	return bytes.TrimLeft(bytes.ReplaceAll(start, []byte{0}, nil), "\xEF\xBB\xBF\xFF\xFE")
}

func (r *Reader) findInHTML(ctx context.Context) (layout, error) {
	if r.data.Size() > limit.Whole {
		return layout{}, limit.FileTooLarge(limit.Whole)
	}
	page, err := r.pageText()
	if err != nil {
		return layout{}, err
	}
	sheets, err := workbook.OpenHTML(ctx, bytes.NewReader(page))
	if err != nil {
		return layout{}, err
	}
	return r.findInSheets(ctx, sheets)
}

// pageText goes by the encoding that the page declares. The setting is for a page that declares none, or a wrong one.
func (r *Reader) pageText() ([]byte, error) {
	start, err := r.start()
	if err != nil {
		return nil, err
	}
	if declared := declaredCharset.FindSubmatch(start); declared != nil {
		if page, err := r.wholeText(string(declared[1])); err == nil {
			return page, nil
		}
	}
	return r.wholeText(r.conn.Encoding)
}

func (r *Reader) wholeText(encoding string) ([]byte, error) {
	set, err := r.charset(encoding)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, r.data.Size()+bytes.MinRead))
	if _, err := io.Copy(text, r.decoded(set)); err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(text.Bytes()) {
		if number++; !set.valid(line) {
			return nil, faultAt(number, set.misfit())
		}
	}
	return text.Bytes(), nil
}
