package table

import (
	"bytes"
	"regexp"
)

// otherKinds are the files that people mistake for a list, each with a name that serves in both languages.
// Those that start as a workbook does are told apart in package workbook.
var otherKinds = []struct {
	name       string
	recognises func(start []byte) bool
}{
	{"PDF", startsWith("%PDF-")},
	{"dBase (.dbf)", isDBase},
	{"Access", startsWith("\x00\x01\x00\x00Standard ")},
	{"SQLite", startsWith("SQLite format 3\x00")},
	{"Parquet", startsWith("PAR1\x15")},
	{"Excel 2.0/3.0/4.0", startsWith("\x09\x00\x04\x00", "\x09\x02\x06\x00", "\x09\x04\x06\x00")},
	{"RTF", startsWith(`{\rtf`)},
	{"gzip", startsWith("\x1f\x8b")},
	{"7-Zip", startsWith("7z\xBC\xAF")},
	{"RAR", startsWith("Rar!\x1a")},
	{"PNG", startsWith("\x89PNG")},
	{"JPEG", startsWith("\xFF\xD8\xFF")},
	{"Excel 2003 XML", startsLike(`(?s)^\s*<(\?xml|Workbook\s).*(<\?mso-application|urn:schemas-microsoft-com:office:spreadsheet)`)},
	{"OpenDocument XML (.fods)", startsLike(`(?s)^\s*<\?xml.*<office:document\s`)},
	{"XML", func(start []byte) bool { return startsAsXML(start) && !isHTML(start) }},
	{"MHTML", startsLike(`(?i)^MIME-Version: *1`)},
	{"SYLK", startsLike(`(?s)^ID;P.*\n[BCF];.*[XY][0-9]+;[XYK]`)},
	{"JSON", startsLike(`^\s*(\[\s*)?\{\s*"[^"]*"\s*:`)},
}

var startsAsXML = startsLike(`^\s*<\?xml\s`)

func startsLike(pattern string) func([]byte) bool {
	compiled := regexp.MustCompile(pattern)
	return func(start []byte) bool { return compiled.Match(asASCII(start)) }
}

// isDBase looks for a version and the day of the last change, which is all that marks such a file.
func isDBase(start []byte) bool {
	const versions, headerSize = "\x02\x03\x04\x05\x30\x31\x32\x43\x63\x83\x8B\xCB\xF5\xFB", 32
	if len(start) < 4 || bytes.IndexByte([]byte(versions), start[0]) < 0 {
		return false
	}
	month, day := start[2], start[3]
	return month >= 1 && month <= 12 && day >= 1 && day <= 31 && bytes.IndexByte(start[:min(headerSize, len(start))], 0) >= 0
}
