package apply

import (
	"regexp"
	"testing"
	"time"
)

func TestNewIDsHaveTheFormOfTheInstallations(t *testing.T) {
	for sample, form := range map[string]string{
		"6b2ed3072d02354b8":                    `^[0-9a-f]{17}$`,
		"0b9e2c52-7a51-4c0e-9a57-3f1d6f0c8e11": `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`,
	} {
		ids, now := newIDMaker(sample, nil), time.Unix(1_800_000_000, 0)
		if a, b := ids.next("A", now), ids.next("B", now); a == b || !regexp.MustCompile(form).MatchString(a) {
			t.Errorf("after %s came %s and %s", sample, a, b)
		}
	}
	if newIDMaker("42", nil) != nil {
		t.Error("ids are made for an installation whose own have an unknown form")
	}
}
