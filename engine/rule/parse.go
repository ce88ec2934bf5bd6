package rule

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"nesso/engine/report"
)

// Version is the version of the configuration that Parse reads and YAML writes.
const Version = 1

const (
	megabyte = 1 << 20
	// maxFileBytes is the size of a hundred integrations with 150 columns each, twice over.
	maxFileBytes = 2 * megabyte
)

// Parse reads a configuration's YAML. It checks the shape only: Validate checks the meaning.
func Parse(data []byte) (Config, error) {
	if len(data) > maxFileBytes {
		return Config{}, tooLarge()
	}
	root, err := onlyDocument(data)
	if err != nil {
		return Config{}, err
	}
	// A later version's keys would otherwise be reported as misspelt.
	if err := checkVersion(root); err != nil {
		return Config{}, err
	}
	var config Config
	if err := (&decoder{bangs: findBangs(data)}).value(root, reflect.ValueOf(&config).Elem(), ""); err != nil {
		return Config{}, err
	}
	for _, in := range config.Integrations {
		if in.Close != nil {
			in.Close.fillDefaults()
		}
	}
	return config, nil
}

func tooLarge() report.Message {
	return report.Say("rule.file.too_large").Num("limit", maxFileBytes/megabyte)
}

func onlyDocument(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		err := documents.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, report.Say("rule.yaml.empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxProblem(err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, report.Say("rule.yaml.two_documents").Num("line", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

var syntaxLine = regexp.MustCompile(`^yaml: line (\d+):`)

// syntaxProblem goes by the library's text, since its errors have no types. That text is not passed on:
// it is English only, and may quote the file.
func syntaxProblem(err error) report.Message {
	text, line := err.Error(), "1"
	if found := syntaxLine.FindStringSubmatch(text); found != nil {
		line = found[1]
	}
	has := func(part string) bool { return strings.Contains(text, part) }
	switch {
	case has("UTF-"), has("Unicode"), has("control characters"):
		return report.Say("rule.file.not_utf8")
	case has("unknown anchor"):
		return report.Say("rule.yaml.star_anywhere")
	case has("alphabetic or numeric character"):
		return report.Say("rule.yaml.star").With("line", line)
	case has("escape character"), has("hexdecimal"):
		return report.Say("rule.yaml.backslash").With("line", line)
	case has("tab character"), has("cannot start any token"), has("expected whitespace or line break"):
		return report.Say("rule.yaml.bad_start").With("line", line)
	}
	return report.Say("rule.yaml.syntax").With("line", line)
}

func checkVersion(root *yaml.Node) error {
	if root.Kind != yaml.MappingNode {
		return report.Say("rule.yaml.no_version")
	}
	for n := 0; n < len(root.Content); n += 2 {
		key, value := root.Content[n], root.Content[n+1]
		if !strings.EqualFold(key.Value, "version") {
			continue
		}
		if value.Value != strconv.Itoa(Version) {
			return report.Say("rule.yaml.version").Num("line", key.Line).With("version", value.Value)
		}
		return nil
	}
	return report.Say("rule.yaml.no_version")
}

// fillDefaults knows only the status field that prepare adds, since other fields have their own options.
func (c *Close) fillDefaults() {
	c.Field = cmp.Or(c.Field, "cStatus")
	if c.Field == "cStatus" || c.Field == "status" {
		c.Closed, c.Open = cmp.Or(c.Closed, "Closed"), cmp.Or(c.Open, "Active")
	}
}
