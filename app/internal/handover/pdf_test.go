package handover

import (
	"bytes"
	"compress/zlib"
	"io"
	"regexp"
	"strings"
	"testing"

	"nesso/engine/report"
)

// printed gives the drawing commands of a page's PDF, in which its text of plain letters can be read.
func printed(t *testing.T, name string) string {
	t.Helper()
	var pdf, text bytes.Buffer
	if err := (Page{Language: report.English, Sections: []Section{{Blocks: []Block{{Text: name}}}}}).PDF(&pdf); err != nil {
		t.Fatal(err)
	}
	first := regexp.MustCompile(`(?s)\nstream\n(.*?)\nendstream`).FindSubmatch(pdf.Bytes())
	stream, err := zlib.NewReader(bytes.NewReader(first[1]))
	if err == nil {
		_, err = io.Copy(&text, stream)
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(text.String(), "\x00", "")
}

func TestALetterThatTheFontLacksIsSpeltAndThePageSaysSo(t *testing.T) {
	const notice = "cannot print some characters"
	if text := printed(t, "Bar 前 😀"); !strings.Contains(text, "Bar [U+524D] [U+1F600]") || !strings.Contains(text, notice) {
		t.Errorf("got %q", text)
	}
	if text := printed(t, "Caffè Łódź Žižek Ελλάς Москва"); strings.Contains(text, "[U+") || strings.Contains(text, notice) {
		t.Errorf("got %q", text)
	}
}
