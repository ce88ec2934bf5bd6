package demo

import (
	"bytes"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"
)

func invented(t *testing.T) *story {
	t.Helper()
	s, err := newStory()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheCompanyIsTheSameEveryTime(t *testing.T) {
	first, err := contactsTable(invented(t).nightTwo()).file()
	second, _ := contactsTable(invented(t).nightTwo()).file()
	if err != nil || len(first) == 0 || !bytes.Equal(first, second) {
		t.Errorf("two inventions differ (%v)", err)
	}
}

func TestVATNumbersEndWithTheirCheckDigit(t *testing.T) {
	if got := vatNumber(1234567, "890"); got != "12345678903" {
		t.Errorf("got %s", got)
	}
}

func TestEveryoneHasTheirOwnValidAndFictionalDetails(t *testing.T) {
	seen := map[string]bool{}
	once := func(values ...string) {
		for _, value := range values {
			if seen[value] {
				t.Errorf("%s is given twice", value)
			}
			seen[value] = true
		}
	}
	reachable := func(phone, email string) {
		once(phone, email)
		number, err := phonenumbers.Parse(phone, "IT")
		if err != nil || !phonenumbers.IsValidNumber(number) || !strings.Contains(phone, " 555") || !strings.HasSuffix(email, ".example") {
			t.Errorf("%s, %s (%v)", phone, email, err)
		}
	}
	for _, c := range invented(t).cast {
		once(c.code, c.name, c.vat)
		reachable(c.phone, "info@"+c.domain)
		for _, p := range c.people {
			reachable(p.phone, p.email)
		}
	}
}
