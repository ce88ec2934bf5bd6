package rule

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML writes the configuration as a person would, with one line for each mapping row. Parse reads it back.
func (c Config) YAML() ([]byte, error) {
	c.Version = Version
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(nodeOf(reflect.ValueOf(c))); err != nil {
		return nil, fmt.Errorf("write configuration: %w", err)
	}
	if err := encoder.Close(); err != nil {
		return nil, fmt.Errorf("write configuration: %w", err)
	}
	return out.Bytes(), nil
}

func nodeOf(v reflect.Value) *yaml.Node {
	switch v.Kind() {
	case reflect.Pointer:
		return nodeOf(v.Elem())
	case reflect.Struct:
		return sectionNode(v)
	case reflect.Slice:
		return listNode(v)
	case reflect.String:
		return textNode(v.String())
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(v.Interface())}
	}
}

func sectionNode(v reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	switch section := v.Interface().(type) {
	case Config, Connection, Integration:
		node.Style = 0
	case Only:
		if section.isPlainText() {
			return textNode(string(section.Expression))
		}
	}
	for n, key := range keysOf(v.Type()) {
		field := v.Field(n)
		empty := field.IsZero() || (field.Kind() == reflect.Slice && field.Len() == 0)
		if !empty || !strings.HasSuffix(v.Type().Field(n).Tag.Get("yaml"), ",omitempty") {
			node.Content = append(node.Content, textNode(key), nodeOf(field))
		}
	}
	return node
}

func listNode(v reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if names, ok := reflect.TypeAssert[Names](v); ok {
		if len(names) == 1 && names[0] != "" {
			return textNode(names[0])
		}
		node.Style = yaml.FlowStyle
	}
	for n := range v.Len() {
		node.Content = append(node.Content, nodeOf(v.Index(n)))
	}
	return node
}

// The library's block form does not read back when the text begins with white space or holds other line breaks.
var (
	oddCharacter = regexp.MustCompile(`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`)
	blockText    = regexp.MustCompile(`^\pL[\n\pL\pN\pP\pS ]*$`)
)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if text == "<<" || (oddCharacter.MatchString(text) && !blockText.MatchString(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
