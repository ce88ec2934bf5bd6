package convert

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	maxPhoneLength = 36
	italyCode      = 39
	// usualLength is the fewest digits of most Italian numbers. Shorter ones exist, but look like the start of a longer one.
	usualLength = 9
	// extensionMark is how Espo spells an extension.
	extensionMark = " ext. "
)

var (
	phoneLabel     = regexp.MustCompile(`(?i)^(telefono|tel|cellulare|cell|cel|phone|mobile|fax)[.: ]*`)
	phoneExtension = regexp.MustCompile(`(?i)[ ,;(-]*(?:extension|ext|interno|int|x|#)[.: ]*(\d{1,6})\)?$`)
	// In 040 555010/11 the tail is a second line, not the end of the first.
	secondLine = regexp.MustCompile(`^(.*\d{4}) ?[/-] ?\d+$`)
)

// phoneField's value is +39040123456, or the number as typed where Espo's international format is off.
type phoneField struct {
	reachField
	locale   *locale
	settings crm.Settings
}

func newPhoneField(def *crm.Field, l *locale, settings crm.Settings) phoneField {
	canonical := func(v Value) string { return canonicalPhone(string(v), l.region) }
	return phoneField{reachField{plain{def, canonical}}, l, settings}
}

func canonicalPhone(text, region string) string {
	if digits, ok := strings.CutPrefix(text, "+"); ok && allDigits(digits) {
		return text
	}
	dialled, extension := splitPhone(text)
	if number := readPhone(dialled, region); number != nil {
		return spellPhone(number, extension)
	}
	return strings.TrimSpace(text)
}

func splitPhone(text string) (dialled, extension string) {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)
	// Spreadsheets keep a leading zero or plus behind an apostrophe.
	if text = strings.TrimPrefix(text, "'"); onlyDialled(text) {
		return text, ""
	}
	text = phoneLabel.ReplaceAllString(text, "")
	if at := phoneExtension.FindStringSubmatchIndex(text); at != nil {
		return text[:at[0]], text[at[2]:at[3]]
	}
	return text, ""
}

// onlyDialled keeps words from the library, which would dial their letters or skip them.
func onlyDialled(text string) bool { return strings.Trim(text, "0123456789 +()-./") == "" }

// readPhone gives nil for what is no number. Espo asks only for a possible length. An Italian number must
// also exist, since one that has lost its leading zero still has a possible length.
func readPhone(dialled, region string) *phonenumbers.PhoneNumber {
	if !onlyDialled(dialled) {
		return nil
	}
	if number := plainItalianPhone(dialled, region); number != nil {
		return number
	}
	number, err := phonenumbers.Parse(dialled, region)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return nil
	}
	if number.GetCountryCode() == italyCode && !phonenumbers.IsValidNumber(number) {
		return nil
	}
	return number
}

// plainItalianPhone spares the usual number the library's parser, which would take most of a preview's time.
func plainItalianPhone(dialled, region string) *phonenumbers.PhoneNumber {
	digits, prefixed := strings.CutPrefix(squeeze(dialled, "()-./"), "+39")
	if !prefixed && region != "IT" || len(digits) < usualLength || strings.HasPrefix(digits, "00") {
		return nil
	}
	national, err := strconv.ParseUint(digits, 10, 64)
	number := &phonenumbers.PhoneNumber{
		CountryCode: new(int32(italyCode)), NationalNumber: &national, ItalianLeadingZero: new(digits[0] == '0'),
	}
	if err != nil || !phonenumbers.IsValidNumberForRegion(number, "IT") {
		return nil
	}
	return number
}

func spellPhone(number *phonenumbers.PhoneNumber, extension string) string {
	if extension != "" {
		extension = extensionMark + extension
	}
	return "+" + strconv.Itoa(int(number.GetCountryCode())) + phonenumbers.GetNationalSignificantNumber(number) + extension
}

func (f phoneField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	if text == "" {
		return "", nil
	}
	dialled, extension := splitPhone(text)
	number := readPhone(dialled, f.locale.region)
	switch {
	case Spoiled(text):
		return "", f.refuse(report.Say("convert.spoiled"), text)
	case number == nil:
		return "", f.refuse(f.whyNoNumber(dialled), text)
	case number.GetCountryCode() == italyCode && f.endsInSecondLine(dialled):
		return "", f.refuse(report.Say("convert.phone_several"), text)
	case !f.settings.PhoneInternational:
		return f.asTyped(dialled, extension)
	case extension != "" && !f.settings.PhoneExtensions:
		return "", f.refuse(report.Say("convert.phone_extension"), text)
	}
	return Value(spellPhone(number, extension)), nil
}

func (f phoneField) asTyped(dialled, extension string) (Value, error) {
	text := strings.Join(strings.Fields(strings.ReplaceAll(dialled, "/", " ")), " ")
	if extension != "" {
		text += extensionMark + extension
	}
	if err := f.within(text, maxPhoneLength); err != nil {
		return "", err
	}
	return Value(text), nil
}

func (f phoneField) endsInSecondLine(dialled string) bool {
	if !strings.ContainsAny(dialled, "/-") {
		return false
	}
	parts := secondLine.FindStringSubmatch(dialled)
	if parts == nil {
		return false
	}
	first := readPhone(parts[1], f.locale.region)
	return first != nil && len(phonenumbers.GetNationalSignificantNumber(first)) >= usualLength
}

func (f phoneField) whyNoNumber(dialled string) report.Message {
	// No number has more digits than this, even with 00 before its country.
	const mostDigits = 17
	digits := len(phonenumbers.NormalizeDigitsOnly(dialled))
	switch {
	case digits > mostDigits || f.endsInSecondLine(dialled):
		return report.Say("convert.phone_several")
	case f.locale.region == "IT" && !strings.HasPrefix(dialled, "0") && readPhone("0"+dialled, "IT") != nil:
		return report.Say("convert.phone_zero")
	}
	return report.Say("convert.phone").With("locale", f.locale.name)
}

// Put respells a number stored before the international format was turned on, which Espo would not take back.
func (f phoneField) Put(patch, rec crm.Record, from, to Value) {
	if f.settings.PhoneInternational {
		to = Value(f.spell(to))
	}
	f.reachField.Put(patch, rec, from, to)
}
