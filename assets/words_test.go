package assets_test

import (
	"regexp"
	"slices"
	"testing"

	"nesso/docs"
)

// officeWords are the Italian words that an office does not use, or that would have a second meaning.
var officeWords = []struct {
	banned *regexp.Regexp
	advice string
	// onlyIn are the messages that may use the word.
	onlyIn []string
}{
	{regexp.MustCompile(`(?i)sorgent[ei]|l['’]origine`), `say "gestionale"`, nil},
	{regexp.MustCompile(`(?i)\bannull`), `"Annulla" only closes a dialog: "Interrompi" stops work, and "Ripristina" is undo`, []string{"ui.cancel"}},
	{regexp.MustCompile(`(?i)ripristin[^.]*\bcopia\b|\bcopia di sicurezza[^.]*ripristin`), `"Ripristina" is undo: a backup takes "recupera"`, nil},
	{regexp.MustCompile(`(?i)\bavvertenz`), `say "avviso"`, nil},
	{regexp.MustCompile(`(?i)\bstoria di (Nesso|un)|^storia$`), `say "storico"`, nil},
	{regexp.MustCompile(`(?i)\bmappat[aeio]\b`), `say "abbinato"`, nil},
	{regexp.MustCompile(`(?i)\b(la|una|questa) query\b`), `say "SELECT"`, nil},
	{regexp.MustCompile(`(?i)\b(hash|array|stringa|parsing|backup|rollback)\b`), "it is a programmer's word", nil},
}

// notProse is what a sentence quotes from a program: a placeholder, or a command.
var notProse = regexp.MustCompile("\\{\\{.*?\\}\\}|`.*?`")

func TestTheItalianMessagesUseTheOfficesWords(t *testing.T) {
	for code, s := range catalogue(t, "it") {
		for _, text := range s {
			for _, word := range officeWords {
				if found := word.banned.FindString(notProse.ReplaceAllString(text, "")); found != "" && !slices.Contains(word.onlyIn, code) {
					t.Errorf("%s has %q: %s", code, found, word.advice)
				}
			}
		}
	}
}

func TestTheOfficeGuideUsesTheSameWords(t *testing.T) {
	prose := regexp.MustCompile(`\*\*Annulla\*\*`).ReplaceAllString(notProse.ReplaceAllString(docs.GuidaUfficio, ""), "")
	for _, word := range officeWords {
		if found := word.banned.FindString(prose); found != "" {
			t.Errorf("the guide has %q: %s", found, word.advice)
		}
	}
}

func TestWhatTheGuidesPutInBoldIsALabelOfTheWindow(t *testing.T) {
	for language, page := range map[string]string{"it": docs.GuidaUfficio, "en": docs.OfficeGuide} {
		labels := map[string]bool{}
		for _, s := range catalogue(t, language) {
			labels[s.usual()] = true
		}
		for _, bold := range regexp.MustCompile(`\*\*([^*]+)\*\*`).FindAllStringSubmatch(page, -1) {
			if !labels[bold[1]] {
				t.Errorf("the guide in %s names %q, which the window does not say", language, bold[1])
			}
		}
	}
}
