package value

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

const (
	maxChannels    = 10
	maxPhoneLength = 36
	maxEmailLength = 254
	maxLocalPart   = 64
)

const (
	emailAtom  = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	emailLabel = `[A-Za-z0-9]+(-+[A-Za-z0-9]+)*`
)

var emailPattern = regexp.MustCompile(`^` + emailAtom + `(\.` + emailAtom + `)*@(` + emailLabel + `\.)+[A-Za-z][A-Za-z0-9]*(-+[A-Za-z0-9]+)*$`)

// ChannelKey names the key under which an entry of …Data holds its address or number.
func ChannelKey(f *schema.Field) string {
	if f.Type == "email" {
		return "emailAddress"
	}
	return "phoneNumber"
}

// Entries gives the objects of a sent …Data list.
func Entries(list any) []table.Record {
	items, _ := list.([]any)
	var entries []table.Record
	for _, item := range items {
		if entry, ok := item.(map[string]any); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (c Checker) checkChannels(f *schema.Field) string {
	entries := Entries(c.Record[f.Name+"Data"])
	all := c.Record.Texts(f.Name)
	for _, entry := range entries {
		kind := entry.Text("type")
		if f.Type == "phone" && kind != "" && f.TypeList != nil && !slices.Contains(f.TypeList, kind) {
			return "valid"
		}
		if s := entry.Text(ChannelKey(f)); s != "" || f.Type == "phone" {
			all = append(all, s)
		}
	}
	for _, s := range all {
		switch {
		case f.Type == "email" && !isEmail(s):
			return "emailAddress"
		case f.Type == "phone" && !c.isPhone(s):
			return "valid"
		case f.Type == "phone" && len(s) > maxPhoneLength:
			return "maxLength"
		}
	}
	if len(all) == 0 {
		return failing("required", f.Required)
	}
	return failing("maxCount", len(entries) > maxChannels)
}

func isEmail(s string) bool {
	return len(s) <= maxEmailLength && strings.IndexByte(s, '@') <= maxLocalPart && emailPattern.MatchString(s)
}

func (c Checker) isPhone(s string) bool {
	if !matches("$phoneNumberLoose", s) {
		return false
	}
	if !c.InternationalPhones {
		return true
	}
	parsed, err := phonenumbers.Parse(s, "")
	return err == nil && phonenumbers.Format(parsed, phonenumbers.E164) == s && phonenumbers.IsPossibleNumber(parsed)
}
