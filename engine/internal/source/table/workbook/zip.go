package workbook

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"nesso/engine/internal/source/table/limit"
)

const readSize = 64 << 10

var errLongToken = errors.New("token too long")

// archive is the zip file that an .xlsx or .ods workbook is, with its parts by lower-case name.
type archive map[string]*zip.File

// OpenZip lists the sheets of an .xlsx or .ods workbook.
func OpenZip(ctx context.Context, data *io.SectionReader) (sheets []Sheet, err error) {
	parts, err := openArchive(data)
	switch {
	case err != nil:
	case parts["xl/workbook.bin"] != nil:
		err = OtherKind("Excel .xlsb")
	case parts["word/document.xml"] != nil:
		err = OtherKind("Word")
	case parts["_rels/.rels"] != nil:
		sheets, err = openXLSX(ctx, parts)
	case parts["content.xml"] != nil || parts["meta-inf/manifest.xml"] != nil:
		sheets, err = openODS(ctx, parts)
	default:
		err = OtherKind("ZIP")
	}
	return sheets, explain(err)
}

func openArchive(data *io.SectionReader) (archive, error) {
	zipped, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, err
	}
	parts := archive{}
	var unpacked uint64
	for _, part := range zipped.File {
		// archive/zip fails a part that outgrows its stated size, so the sum can be trusted.
		if unpacked += min(part.UncompressedSize64, limit.Unpacked+1); unpacked > limit.Unpacked {
			return nil, limit.UnpackedTooLarge(limit.Unpacked)
		}
		parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return parts, nil
}

// open gives a part that need not be closed, since it holds nothing but memory.
func (a archive) open(name string) (io.Reader, error) {
	if a[name] == nil {
		return nil, zip.ErrFormat
	}
	return a[name].Open()
}

func (a archive) readSmall(name string) ([]byte, error) {
	part, err := a.open(name)
	if err != nil {
		return nil, err
	}
	if a[name].UncompressedSize64 > limit.Outline {
		return nil, limit.UnpackedTooLarge(limit.Outline)
	}
	return io.ReadAll(part)
}

// tag is a start or end tag that findTags found.
type tag struct {
	xml.StartElement
	offset       int64
	starts, ends bool // both, for <tag/>
}

// findTags visits a part's tags of the given local names. It is for what must be known before the rows are read,
// and takes a small share of the time that decoding the whole part would.
func (a archive) findTags(ctx context.Context, name string, wanted []string, visit func(tag) error) error {
	part, err := a.open(name)
	if err != nil {
		return err
	}
	text := bufio.NewReaderSize(part, readSize)
	for offset, atTag := int64(0), false; ; {
		piece, err := text.ReadSlice('<') // a tag without its <, and the text after it
		if atTag && slices.ContainsFunc(wanted, func(local string) bool { return isNamed(piece, local) }) {
			if err := errors.Join(ctx.Err(), visit(decodeTag(piece, offset-1))); err != nil {
				return err
			}
		}
		offset, atTag = offset+int64(len(piece)), err == nil
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func isNamed(piece []byte, local string) bool {
	start, end := 0, 1
	if len(piece) > 0 && piece[0] == '/' {
		start = 1
	}
	for ; end < len(piece) && piece[end] > ' ' && piece[end] != '>' && piece[end] != '/'; end++ {
		if piece[end] == ':' {
			start = end + 1
		}
	}
	return end <= len(piece) && string(piece[start:end]) == local
}

func decodeTag(piece []byte, offset int64) tag {
	found := tag{offset: offset}
	decoder := xml.NewDecoder(bytes.NewReader(slices.Concat([]byte("<"), piece)))
	token, _ := decoder.RawToken() // a malformed tag is reported when the part is decoded
	if found.StartElement, found.starts = token.(xml.StartElement); found.starts {
		token, _ = decoder.RawToken()
	}
	if end, ok := token.(xml.EndElement); ok {
		found.Name, found.ends = end.Name, true
	}
	return found
}

// tokens reads a part's XML, and refuses a token so long that it would fill the memory.
type tokens struct {
	decoder *xml.Decoder
	part    io.Reader
	read    int // since the last token
}

// tokens starts at an offset in the part.
func (a archive) tokens(name string, offset int64) (*tokens, error) {
	part, err := a.open(name)
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, part, offset); err != nil {
		return nil, err
	}
	t := &tokens{part: part}
	t.decoder = xml.NewDecoder(bufio.NewReaderSize(t, readSize))
	return t, nil
}

func (t *tokens) Read(p []byte) (int, error) {
	if t.read > limit.Row {
		return 0, errLongToken
	}
	n, err := t.part.Read(p)
	t.read += n
	return n, err
}

// next is for where the part must go on.
func (t *tokens) next() (xml.Token, error) {
	t.read = 0
	token, err := t.decoder.RawToken()
	if errors.Is(err, io.EOF) {
		return nil, errMalformed
	}
	return token, err
}

// skip reads to the end of the element that has just started.
func (t *tokens) skip() error {
	for depth := 1; depth > 0; {
		token, err := t.next()
		if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return nil
}

// finish reads what is left, because the zip checks a part's sum only at its end.
func (t *tokens) finish() error {
	_, err := io.Copy(io.Discard, t.part)
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
