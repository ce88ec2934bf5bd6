package convert

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/internal/source"
)

// betweenItems matches what surely stands between two numbers or two addresses.
var betweenItems = regexp.MustCompile(`(?i)[;,|\r\n]|\s(?:e|o|oppure|and|or|&)\s`)

// parseIn reads a cell as one number and, failing that, as several. Each has to be whole: in 02 555013/14 it is
// a guess which digits the 14 replaces.
func (f phoneField) parseIn(cell source.Cell, country string) (Value, error) {
	text := cellText(cell)
	number, err := f.parseOne(text, country)
	if err == nil || Spoiled(text) || len(text) > maxReaches(f.def)*2*maxPhoneLength {
		return number, err
	}
	var numbers []Value
	var refused error
	for _, piece := range betweenItems.Split(text, -1) {
		if piece = strings.TrimSpace(piece); piece == "" {
			continue
		}
		found, why := f.parseRun(piece, country, numbers)
		numbers, refused = append(numbers, found...), cmp.Or(refused, why)
	}
	switch {
	case len(numbers) == 0:
		return "", err
	case refused != nil:
		return "", refused
	}
	return f.several(numbers, text)
}

// parseRun reads numbers with only slashes, dashes or spaces between them. Since those also group digits, it takes
// only a text that can be cut in one way.
func (f phoneField) parseRun(text, country string, earlier []Value) ([]Value, error) {
	number, err := f.parseNext(text, country, earlier)
	if err == nil {
		return []Value{number}, nil
	}
	// Trying every cut takes twice as long with each further number.
	const longestRun = 120
	if len(text) > longestRun {
		return nil, err
	}
	var found []Value
	for _, gap := range phoneGap.FindAllStringSubmatchIndex(text, -1) {
		first, why := f.parseNext(text[:gap[2]], country, earlier)
		if why != nil || !f.isSure(text[:gap[2]], first) {
			continue
		}
		rest, why := f.parseRun(text[gap[3]:], country, []Value{first})
		if why != nil {
			continue
		}
		if found != nil {
			return nil, f.refuse(errPhoneSeveral, text)
		}
		found = append([]Value{first}, rest...)
	}
	if found == nil {
		return nil, err
	}
	return found, nil
}

var phoneGap = regexp.MustCompile(`([\s\p{Zs}\p{Pd}/]+)[\d+(]`)

// parseNext refuses a number that may lean on the one before it for its area or its country.
func (f phoneField) parseNext(text, country string, earlier []Value) (Value, error) {
	number, err := f.parseOne(text, country)
	if err != nil || len(earlier) == 0 {
		return number, err
	}
	dialled, _ := splitPhone(text)
	if !f.isSure(text, number) || !hasCountryCode(dialled) && f.settings.PhoneInternational && f.countryCode(number) != f.countryCode(earlier[len(earlier)-1]) {
		return "", f.refuse(errPhoneSeveral, text)
	}
	return number, nil
}

// isSure is true of a number that is too long to be the tail of another, and that exists.
func (f phoneField) isSure(text string, number Value) bool {
	const shortestWithPrefix = 8
	dialled, _ := splitPhone(text)
	digits := phonenumbers.NormalizeDigitsOnly(dialled)
	long := len(digits) >= usualLength || len(digits) == shortestWithPrefix && digits[0] == '0'
	return long && (!f.settings.PhoneInternational || phonenumbers.IsValidNumber(f.read(number)))
}

func (f phoneField) countryCode(number Value) int32 { return f.read(number).GetCountryCode() }

func (f phoneField) read(number Value) *phonenumbers.PhoneNumber {
	dialled, _ := splitPhone(string(number))
	return cmp.Or(readPhone(dialled, f.locale.region), &phonenumbers.PhoneNumber{})
}
