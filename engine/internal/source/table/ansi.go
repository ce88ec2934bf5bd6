package table

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"nesso/engine/internal/source"
)

const (
	ansiLookedAt = 32 << 20
	ansiExamples = 3
	// usualInANSI leaves out the signs as which a DOS file's accents would be read.
	usualInANSI = "àáâäçèéêëìíîïñòóôöùúûüßÀÁÄÇÈÉÌÍÑÒÓÖÙÚÜ€£°ºª®«»‘’“”–\u00a0"
)

// ANSIWords gives a few words with accents when a text is not UTF-8 and reads well as Windows-1252, for a
// person to check. Any doubt gives none.
func ANSIWords(file io.Reader) (examples []string, err error) {
	data, err := io.ReadAll(io.LimitReader(file, ansiLookedAt))
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, err
	}
	var good, odd int
	for word := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r <= ' ' || r == ';' || r == ',' || r == '|' || r == '"' }) {
		if !slices.ContainsFunc(word, func(b byte) bool { return b >= utf8.RuneSelf }) {
			continue
		}
		if utf8.Valid(word) {
			return nil, nil // this one would be garbled
		}
		text, err := charmap.Windows1252.NewDecoder().String(string(word))
		if err != nil || strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && !strings.ContainsRune(usualInANSI, r) }) {
			odd++
			continue
		}
		const longest = 24
		if good, text = good+1, source.Shortened(text, longest); len(examples) < ansiExamples && !slices.Contains(examples, text) {
			examples = append(examples, text)
		}
	}
	if good < 4*odd {
		return nil, nil
	}
	return examples, nil
}
