package convert

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const vatLength, fiscalCodeLength = 11, 16

// Letters stand in for digits where two people would get the same code.
var fiscalCodeForm = regexp.MustCompile(`^[A-Z]{6}[\dL-V]{2}[A-Z][\dL-V]{2}[A-Z][\dL-V]{3}[A-Z]$`)

// Likeness is the form in which unique and match_by values are compared. It hides letter case and white
// space and, in a VAT number or fiscal code, dots, dashes and an IT prefix.
func Likeness(text string) string {
	text = Code(text)
	if code, ok := compactCode(text); ok {
		return code
	}
	return squeeze(text, "")
}

// Spellings are the few to ask Espo for, to find the values that have the same Likeness.
func Spellings(text string) []string {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	forms := []string{text, strings.Join(strings.Fields(text), " ")}
	if code, ok := compactCode(text); ok {
		forms = append(forms, code)
		if isItalianCode(code) {
			forms = append(forms, "IT"+code, "IT "+code)
		} else if isLetter(code[0]) && isLetter(code[1]) {
			forms = append(forms, code[:2]+" "+code[2:])
		}
	}
	var spellings []string
	for _, form := range forms {
		for _, spelling := range [...]string{form, strings.ToUpper(form), strings.ToLower(form)} {
			if !slices.Contains(spellings, spelling) {
				spellings = append(spellings, spelling)
			}
		}
	}
	return spellings
}

// squeeze gives the text in upper case, without white space, invisible characters and the given marks.
func squeeze(text, marks string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) || strings.ContainsRune(marks, r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, text)
}

// compactCode is true for a text that looks like some country's tax code.
func compactCode(text string) (string, bool) {
	const leastDigits = 7
	code := squeeze(text, ".-")
	if bare := strings.TrimPrefix(code, "IT"); isItalianCode(bare) {
		return bare, true
	}
	digits := 0
	for i := range len(code) {
		if isDigit(code[i]) {
			digits++
		}
	}
	return code, isItalianCode(code) || madeOf(code, "") && digits >= leastDigits && len(code) <= fiscalCodeLength
}

func isItalianCode(code string) bool {
	return len(code) == vatLength && allDigits(code) || len(code) == fiscalCodeLength && fiscalCodeForm.MatchString(code)
}

// doubtfulCode says whether a text that claims to be an Italian VAT number or fiscal code cannot be one.
// Other countries' codes pass.
func doubtfulCode(text string, l *locale) bool {
	code := squeeze(text, ".-")
	italian, prefixed := l.region == "IT", false
	if len(code) != fiscalCodeLength && strings.HasPrefix(code, "IT") {
		code, italian, prefixed = code[2:], true, true
	}
	switch {
	case !italian:
		return false
	case allDigits(code):
		return len(code) != vatLength || !vatAddsUp(code)
	case len(code) > 6 && !strings.ContainsFunc(code[:6], unicode.IsDigit):
		return !fiscalCodeForm.MatchString(code) || !fiscalCodeAddsUp(code)
	}
	// Other countries' numbers begin with letters: two for the country, or one of their own in a shorter number.
	return prefixed || isDigit(code[0]) || len(code) == vatLength && isDigit(code[1])
}

// IsTaxCode says whether a text is an Italian VAT number, or a person's fiscal code, whose check digit is right.
func IsTaxCode(text string) (vat, fiscal bool) {
	code := strings.TrimPrefix(squeeze(Code(text), ""), "IT")
	if !isItalianCode(code) || NoTaxCode(code) {
		return false, false
	}
	return len(code) == vatLength && vatAddsUp(code), len(code) == fiscalCodeLength && fiscalCodeAddsUp(code)
}

// vatAddsUp is Luhn's check.
func vatAddsUp(code string) bool {
	sum := 0
	for i := range len(code) {
		digit := int(code[i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// oddWeights are the values of A to Z, and of 0 to 9, in a fiscal code's first, third, fifth… place.
var oddWeights = [26]int{1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23}

func fiscalCodeAddsUp(code string) bool {
	sum := 0
	for i := range fiscalCodeLength - 1 {
		value := int(code[i] - 'A')
		if isDigit(code[i]) {
			value = int(code[i] - '0')
		}
		if i%2 == 0 {
			value = oddWeights[value]
		}
		sum += value
	}
	return int(code[fiscalCodeLength-1]-'A') == sum%len(oddWeights)
}
