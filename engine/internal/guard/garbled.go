package guard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// codePages are those in which European exports are written, or wrongly read.
var codePages = []*charmap.Charmap{
	charmap.Windows1252, charmap.ISO8859_1, charmap.ISO8859_15, charmap.CodePage850, charmap.CodePage437,
	charmap.Macintosh, charmap.Windows1250, charmap.ISO8859_2, charmap.Windows1251,
}

// Garbles says whether after is what the bytes of before look like in another encoding. A repair is not.
func Garbles(before, after string) bool {
	if isASCII(before) {
		return false
	}
	if lostLetters(before, after) {
		return true
	}
	if isASCII(after) || essence(asciiOf(before)) != essence(asciiOf(after)) {
		return false
	}
	// A transform may have changed the letter case of both.
	spellings, seen := []string{before, strings.ToLower(before), strings.ToUpper(before)}, essence(after)
	if seen == essence(before) {
		return false
	}
	for _, readAs := range codePages {
		for _, text := range spellings {
			// A file that has passed through two programs may have been misread by both.
			if once := decode(readAs, text); essence(once) == seen || essence(decode(readAs, once)) == seen {
				return true
			}
		}
	}
	// Between two code pages a misreading and its repair look alike, so the new text has to be the stranger.
	return oddities(after) > oddities(before) && slices.ContainsFunc(codePages, func(writtenIn *charmap.Charmap) bool {
		bytes, err := writtenIn.NewEncoder().String(before)
		return err == nil && slices.ContainsFunc(codePages, func(readAs *charmap.Charmap) bool { return essence(decode(readAs, bytes)) == seen })
	})
}

func isASCII(text string) bool { return len(text) == utf8.RuneCountInString(text) }

func asciiOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return -1
		}
		return r
	}, text)
}

// essence drops what trimming or a code page's gaps take from a misread text: the second byte of à is a space.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func decode(page *charmap.Charmap, bytes string) string {
	runes := make([]rune, len(bytes))
	for i := range runes {
		runes[i] = page.DecodeByte(bytes[i])
	}
	return string(runes)
}

// lostLetters is true when the only difference is a question mark, or Unicode's own, for some letters beyond ASCII,
// or for each of their bytes.
func lostLetters(before, after string) bool {
	isLost := func(was, is rune) bool {
		return was >= utf8.RuneSelf && unicode.IsLetter(was) && (is == '?' || is == utf8.RuneError)
	}
	if !strings.ContainsAny(after, "?\uFFFD") {
		return false
	}
	var byByte []rune
	for _, r := range before {
		byByte = append(byByte, slices.Repeat([]rune{r}, utf8.RuneLen(r))...)
	}
	byLetter := slices.EqualFunc([]rune(before), []rune(after), func(was, is rune) bool { return was == is || isLost(was, is) })
	return before != after && (byLetter || slices.EqualFunc(byByte, []rune(after), func(was, is rune) bool {
		return was == is && was < utf8.RuneSelf || isLost(was, is)
	}))
}

// oddities counts the characters beyond ASCII that are out of place in a word: a sign, or a capital after a small letter.
func oddities(text string) (count int) {
	previous := ' '
	for _, r := range text {
		isSign := !unicode.IsLetter(r) && !unicode.IsSpace(r) && !strings.ContainsRune("‘’“”«»–°€", r)
		if r >= utf8.RuneSelf && (isSign || (unicode.IsUpper(r) && unicode.IsLower(previous))) {
			count++
		}
		previous = r
	}
	return count
}
