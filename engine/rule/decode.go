package rule

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nesso/engine/report"
)

const (
	// maxValues bounds the work of a small file whose anchors repeat one another.
	maxValues = 500_000
	// maxMergeDepth stops a << that includes itself.
	maxMergeDepth = 16
)

// decoder fills the rule types from YAML nodes. The library's own decoding would do the same, but its
// errors name Go types in English, and the user needs the key, the line and the remedy.
type decoder struct {
	values int
	bangs  map[place]bool
}

// place is a line and a column as the library counts them.
type place struct{ line, column int }

// findBangs gives the place of each ! in a file. The library drops a lone one before a value and leaves no trace
// of it, which would turn the filter ! yes("bloccato") into its opposite.
func findBangs(data []byte) map[place]bool {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // the library has accepted it
	bangs, at := map[place]bool{}, place{line: 1}
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch at.column++; r {
		case '!':
			bangs[at] = true
		case '\n', '\r', '\u0085', '\u2028', '\u2029':
			at = place{line: at.line + 1}
		}
	}
	return bangs
}

func (d *decoder) value(node *yaml.Node, into reflect.Value, key string) error {
	if d.values++; d.values > maxValues {
		return tooLarge()
	}
	node = followAlias(node)
	tagged := node.Style&yaml.TaggedStyle != 0
	if tagged && !strings.HasPrefix(node.Tag, "!!") || !tagged && d.bangs[place{node.Line, node.Column}] {
		return report.Say("rule.yaml.bad_start").Num("line", node.Line)
	}
	if isNull(node) && key == "when_absent" {
		// Whoever writes null there means an empty field, and would get one that keeps its value.
		return report.Say("rule.yaml.null_when_absent").Num("line", node.Line).With("key", key)
	}
	if isNull(node) {
		return nil
	}
	switch into.Kind() {
	case reflect.Pointer:
		return d.optional(node, into, key)
	case reflect.Struct:
		return d.section(node, into, key, 0)
	case reflect.Slice:
		return d.list(node, into, key)
	default:
		return scalar(node, into, key)
	}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// isNull leaves out NULL and Null, which here are more likely a cell's text.
func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && slices.Contains([]string{"", "~", "null"}, node.Value)
}

func (d *decoder) optional(node *yaml.Node, into reflect.Value, key string) error {
	if into.Type() == reflect.TypeFor[*Portal]() && node.Kind == yaml.ScalarNode {
		var embedded yaml.Node
		if yaml.Unmarshal([]byte(node.Value), &embedded) != nil {
			return wrongType(report.Say("rule.yaml.want_json"), node, key)
		}
		if embedded.IsZero() || isNull(embedded.Content[0]) {
			return nil
		}
		if embedded.Content[0].Kind != yaml.MappingNode {
			return wrongType(report.Say("rule.yaml.want_json"), node, key)
		}
		node = movedTo(embedded.Content[0], node.Line)
	}
	if into.Type() == reflect.TypeFor[*Only]() && node.Kind == yaml.ScalarNode {
		into.Set(reflect.ValueOf(&Only{Expression: Expression(node.Value)}))
		return nil
	}
	into.Set(reflect.New(into.Type().Elem()))
	return d.value(node, into.Elem(), key)
}

// movedTo makes errors inside an embedded text name that text's line in the file.
func movedTo(node *yaml.Node, line int) *yaml.Node {
	node.Line = line
	for _, child := range node.Content {
		movedTo(child, line)
	}
	return node
}

func (d *decoder) list(node *yaml.Node, into reflect.Value, key string) error {
	items := node.Content
	switch {
	case node.Kind == yaml.ScalarNode && into.Type() == reflect.TypeFor[Names]():
		if node.Value == "" {
			return nil
		}
		items = []*yaml.Node{node}
	case node.Kind != yaml.SequenceNode:
		return wrongType(report.Say("rule.yaml.want_list"), node, key)
	}
	for _, item := range items {
		element := reflect.New(into.Type().Elem()).Elem()
		if err := d.value(item, element, key); err != nil {
			return err
		}
		into.Set(reflect.Append(into, element))
	}
	return nil
}

func (d *decoder) section(node *yaml.Node, into reflect.Value, key string, depth int) error {
	if node.Kind != yaml.MappingNode || depth > maxMergeDepth {
		return wrongType(report.Say("rule.yaml.want_keys"), node, key).With("known", strings.Join(keysOf(into.Type()), ", "))
	}
	if err := d.merges(node, into, key, depth); err != nil {
		return err
	}
	known, seen := keysOf(into.Type()), map[string]bool{}
	for n := 0; n < len(node.Content); n += 2 {
		name, value := node.Content[n], node.Content[n+1]
		index := slices.Index(known, name.Value)
		switch {
		case seen[name.Value]:
			return report.Say("rule.yaml.repeated_key").With("key", name.Value).Num("line", name.Line)
		case name.Tag == "!!merge":
		case index < 0:
			return unknownKey(name, value, node, known)
		default:
			into.Field(index).SetZero()
			if err := d.value(value, into.Field(index), name.Value); err != nil {
				return err
			}
		}
		seen[name.Value] = true
	}
	return nil
}

// merges applies what << brings in. The section's own keys come later and win, as does the first of a list.
func (d *decoder) merges(node *yaml.Node, into reflect.Value, key string, depth int) error {
	for n := 0; n < len(node.Content); n += 2 {
		if node.Content[n].Tag != "!!merge" {
			continue
		}
		bases := node.Content[n+1 : n+2]
		if bases[0].Kind == yaml.SequenceNode {
			bases = bases[0].Content
		}
		for _, base := range slices.Backward(bases) {
			if d.values++; d.values > maxValues {
				return tooLarge()
			}
			if err := d.section(followAlias(base), into, key, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// scalar takes text as it was typed, so that 007 and 1.10 keep their zeros.
func scalar(node *yaml.Node, into reflect.Value, key string) error {
	single := node.Kind == yaml.ScalarNode
	switch into.Kind() {
	case reflect.Bool:
		on, ok := readYesNo(node.Value)
		if !single || !ok {
			return wrongType(report.Say("rule.yaml.want_switch"), node, key)
		}
		into.SetBool(on)
	case reflect.Int:
		n, err := strconv.ParseInt(node.Value, 10, 32)
		if !single || err != nil {
			return wrongType(report.Say("rule.yaml.want_number"), node, key)
		}
		into.SetInt(n)
	default:
		if !single {
			return wrongType(report.Say("rule.yaml.want_text"), node, key)
		}
		into.SetString(node.Value)
	}
	return nil
}

func wrongType(m report.Message, node *yaml.Node, key string) report.Message {
	return m.With("key", key).Num("line", node.Line)
}

func readYesNo(text string) (yes, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1", "true", "yes", "y", "on", "x", "s", "si", "sì", "sí", "si'", "vero":
		return true, true
	case "0", "false", "no", "n", "off", "falso":
		return false, true
	}
	return false, false
}

// keysOf gives a rule type's YAML keys, in the order of its fields.
func keysOf(t reflect.Type) []string {
	keys := make([]string, t.NumField())
	for n := range keys {
		keys[n], _, _ = strings.Cut(t.Field(n).Tag.Get("yaml"), ",")
	}
	return keys
}

// unknownKey never repeats the key's value, which may be a secret.
func unknownKey(name, value, section *yaml.Node, known []string) report.Message {
	key := name.Value
	// With no space after its colon, a value is read as part of the key.
	head, _, _ := strings.Cut(strings.ReplaceAll(key, "=", ":"), ":")
	var m report.Message
	switch likely := nearest(key, known); {
	case namesSecret(head):
		m, key = report.Say("rule.yaml.secret_key").Offer(report.SetSecret, "ID"), head
	case likely != "":
		m = report.Say("rule.yaml.misspelt_key").With("likely", likely)
	case section.Style&yaml.FlowStyle != 0 && isNull(value):
		m = report.Say("rule.yaml.comma")
	default:
		m = report.Say("rule.yaml.unknown_key").With("known", strings.Join(known, ", "))
	}
	return m.With("key", key).Num("line", name.Line)
}
