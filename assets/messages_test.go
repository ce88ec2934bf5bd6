package assets_test

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/BurntSushi/toml"

	"nesso/assets"
)

// sentence holds a message's text by plural form. One without plurals has only the form "".
type sentence map[string]string

func (s *sentence) UnmarshalTOML(value any) error {
	forms, ok := value.(map[string]any)
	if !ok {
		forms = map[string]any{"": value}
	}
	*s = sentence{}
	for form, text := range forms {
		if (*s)[form], ok = text.(string); !ok {
			return fmt.Errorf("%v is not text", text)
		}
	}
	return nil
}

var placeholder = regexp.MustCompile(`\{\{-?\s*(?:if |with )?\.(\w+)`)

func placeholders(text string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// usual is the form that every number but a few takes.
func (s sentence) usual() string { return s[""] + s["other"] }

func catalogue(t *testing.T, language string) map[string]sentence {
	t.Helper()
	files, _ := fs.Glob(assets.Messages, "messages/*."+language+".toml")
	if len(files) == 0 {
		t.Fatalf("no messages in %s", language)
	}
	all := map[string]sentence{}
	for _, file := range files {
		var sentences map[string]sentence
		if _, err := toml.DecodeFS(assets.Messages, file, &sentences); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for code, s := range sentences {
			if areaOf(code) != areaOf(path.Base(file)) {
				t.Errorf("%s holds %s, which belongs to another area", file, code)
			}
			all[code] = s
		}
	}
	return all
}

func areaOf(code string) string {
	area, _, _ := strings.Cut(code, ".")
	return area
}

func TestBothLanguagesHaveTheSameMessagesAndPlaceholders(t *testing.T) {
	english, italian := catalogue(t, "en"), catalogue(t, "it")
	for code := range italian {
		if english[code] == nil {
			t.Errorf("%s is missing in English", code)
		}
	}
	for code, en := range english {
		it := italian[code]
		if it == nil {
			t.Errorf("%s is missing in Italian", code)
		} else if a, b := placeholders(en.usual()), placeholders(it.usual()); !slices.Equal(a, b) {
			t.Errorf("%s has the placeholders %v in English and %v in Italian", code, a, b)
		}
	}
}

func TestPluralsHaveEveryFormOfTheirLanguage(t *testing.T) {
	for language, want := range map[string][]string{"en": {"one", "other"}, "it": {"many", "one", "other"}} {
		for code, s := range catalogue(t, language) {
			if forms := slices.Sorted(maps.Keys(s)); !slices.Equal(forms, want) && !slices.Equal(forms, []string{""}) {
				t.Errorf("%s in %s has the forms %v, want %v", code, language, forms, want)
			}
		}
	}
}

func TestEveryFormIsATemplateWithItsMessagesPlaceholders(t *testing.T) {
	// A singular may spell its number out, or leave it unsaid.
	besidesCount := func(text string) []string {
		return slices.DeleteFunc(placeholders(text), func(name string) bool { return name == "count" })
	}
	for _, language := range []string{"en", "it"} {
		for code, s := range catalogue(t, language) {
			for form, text := range s {
				if _, err := template.New(code).Parse(text); err != nil || strings.TrimSpace(text) == "" {
					t.Errorf("%s in %s is not a sentence: %q, %v", code, language, text, err)
				}
				if got, want := besidesCount(text), besidesCount(s.usual()); !slices.Equal(got, want) {
					t.Errorf("%s in %s has the placeholders %v in the form %q, want %v", code, language, got, form, want)
				}
			}
		}
	}
}
