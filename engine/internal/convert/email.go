package convert

import (
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// The limits of PHP's address filter, which Espo applies.
const maxAddressLength, maxMailboxLength, maxLabelLength = 254, 64, 63

type emailField struct{ reachField }

func canonicalEmail(v Value) string { return strings.ToLower(strings.TrimSpace(string(v))) }

func (f emailField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	if text == "" {
		return "", nil
	}
	if strings.Count(text, "@") < 2 {
		return f.parseOne(text)
	}
	var addresses []Value
	for piece := range strings.FieldsSeq(strings.ReplaceAll(betweenItems.ReplaceAllString(text, " "), "/", " / ")) {
		if strings.Trim(piece, "/"+dashes) == "" {
			continue
		}
		address, err := f.parseOne(piece)
		if err != nil {
			return "", err
		}
		addresses = append(addresses, address)
	}
	return f.several(addresses, text)
}

func (f emailField) parseOne(text string) (Value, error) {
	address := strings.TrimRight(strings.TrimPrefix(text, "mailto:"), ",; ")
	mailbox, domain, _ := strings.Cut(address, "@")
	if len(address) > maxAddressLength || !validMailbox(mailbox) || !validDomain(domain) {
		return "", f.refuse(report.Say("convert.email"), text)
	}
	return Value(address), nil
}

func validMailbox(mailbox string) bool {
	for word := range strings.SplitSeq(mailbox, ".") {
		if !madeOf(word, "!#$%&'*+-/=?^_`{|}~") {
			return false
		}
	}
	return len(mailbox) <= maxMailboxLength
}

func validDomain(domain string) bool {
	for label := range strings.SplitSeq(domain, ".") {
		if !madeOf(label, "-") || len(label) > maxLabelLength || label[0] == '-' || label[len(label)-1] == '-' {
			return false
		}
	}
	dot := strings.LastIndexByte(domain, '.')
	return dot > 0 && !isDigit(domain[dot+1])
}

// madeOf says whether a word is not empty, and has only ASCII letters, digits and the given marks.
func madeOf(word, marks string) bool {
	for i := range len(word) {
		if c := word[i]; !isDigit(c) && !isLetter(c) && strings.IndexByte(marks, c) < 0 {
			return false
		}
	}
	return word != ""
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
