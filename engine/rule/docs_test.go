package rule

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const reference = "../../docs/configuration.md"

var documentedConfiguration = regexp.MustCompile("(?s)```yaml\r?\n(\\s*version:.*?)```")

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryDocumentedConfigurationIsValid(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	readme, _ := filepath.Glob("../../README.md")
	examples := 0
	for _, page := range append(pages, readme...) {
		for n, block := range documentedConfiguration.FindAllStringSubmatch(readPage(t, page), -1) {
			examples++
			config, err := Parse([]byte(block[1]))
			if err == nil {
				err = config.Validate()
			}
			if err != nil {
				t.Errorf("%s, example %d: %v", page, n+1, err)
			}
		}
	}
	if examples == 0 {
		t.Error("no example was found")
	}
}

func TestTheReferenceNamesEveryKeyAndTransform(t *testing.T) {
	page := readPage(t, reference)
	var visit func(reflect.Type)
	visit = func(section reflect.Type) {
		switch section.Kind() {
		case reflect.Pointer, reflect.Slice:
			visit(section.Elem())
		case reflect.Struct:
			for n, key := range keysOf(section) {
				if !strings.Contains(page, "`"+key+"`") {
					t.Errorf("the key %s of %s is not in %s", key, section.Name(), reference)
				}
				visit(section.Field(n).Type)
			}
		}
	}
	visit(reflect.TypeFor[Config]())
	for _, step := range Transforms {
		if !strings.Contains(page, "| `"+step.Name) {
			t.Errorf("the transform %s is not in %s", step.Name, reference)
		}
	}
}
