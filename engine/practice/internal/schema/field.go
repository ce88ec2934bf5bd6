package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Field is one entry of an entity's metadata.
type Field struct {
	Name   string         `json:"name"`
	Label  string         `json:"label,omitempty"`  // only for fields that an administrator labelled
	Params map[string]any `json:"params"`           // as Metadata shows them
	Target string         `json:"target,omitempty"` // the entity that a link points to
	Parent string         `json:"parent,omitempty"` // the composite field of which this is a part

	OptionLabels map[string]string `json:"optionLabels,omitempty"`
	Rules        `json:"-"`
}

// Rules are the parameters that change what the CRM does.
type Rules struct {
	Type                string
	Required            bool
	ReadOnly            bool
	ReadOnlyAfterCreate bool
	NotStorable         bool
	NotLockable         bool
	Unique              bool
	AllowCustomOptions  bool
	NoEmptyString       bool
	MaxLength           int
	MaxCount            int
	Min, Max            *float64
	Pattern             string
	Options             []string
	OptionsReference    string
	TypeList            []string
	DefaultType         string
	Default             any
	ProbabilityMap      map[string]float64
}

// NewField fails when a parameter has the wrong JSON type.
func NewField(name string, params map[string]any) (*Field, error) {
	f := &Field{Name: name, Params: params}
	return f, f.readRules()
}

func (f *Field) readRules() error {
	text, err := json.Marshal(f.Params)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &f.Rules)
}

func (f *Field) IsList() bool {
	return slices.Contains([]string{"multiEnum", "array", "checklist", "urlMultiple"}, f.Type)
}

func (f *Field) IsNumber() bool {
	return slices.Contains([]string{"int", "float", "currency", "currencyConverted"}, f.Type)
}

func (f *Field) IsLongText() bool { return f.Type == "text" || f.Type == "wysiwyg" }

// IsChannel is true of e-mail and phone fields, whose values are shared between records.
func (f *Field) IsChannel() bool { return f.Type == "email" || f.Type == "phone" }

// Patterns are the named regular expressions of app.regExpPatterns.
var Patterns = map[string]string{
	"noBadCharacters":              `[^<>=]+`,
	"latinLetters":                 `[A-Za-z]+`,
	"latinLettersDigits":           `[A-Za-z0-9]+`,
	"latinLettersDigitsWhitespace": `[A-Za-z0-9 ]+`,
	"latinLettersWhitespace":       `[A-Za-z ]+`,
	"digits":                       `[0-9]+`,
	"id":                           `[A-Za-z0-9_=\-\.]+`,
	"phoneNumberLoose":             `[0-9A-Za-z_@:#\+\(\)\-\. ]+`,
	"uriOptionalProtocol":          `([a-zA-Z0-9]+\:\/\/)?[` + urlCharacters + `]+\.[` + urlCharacters + `\&~]*`,
}

const urlCharacters = `a-zA-Z0-9%\.\/\?\:@\-_=#$!+*\(\)',`

// parts gives the fields that Espo derives from a composite one.
func (f *Field) parts() []*Field {
	var parts []*Field
	add := func(name string, params map[string]any) {
		parts = append(parts, &Field{Name: name, Params: params, Parent: f.Name})
	}
	line := func(length int) map[string]any {
		return map[string]any{"type": "varchar", "maxLength": length, "pattern": "$noBadCharacters"}
	}
	switch f.Type {
	case "address":
		add(f.Name+"Street", map[string]any{"type": "text", "maxLength": 255})
		add(f.Name+"City", line(100))
		add(f.Name+"State", line(100))
		add(f.Name+"Country", line(100))
		add(f.Name+"PostalCode", line(40))
		add(f.Name+"Map", map[string]any{"type": "map", "notStorable": true, "readOnly": true})
	case "currency":
		add(f.Name+"Currency", map[string]any{"type": "enum", "maxLength": 3})
		add(f.Name+"Converted", map[string]any{"type": "currencyConverted", "readOnly": true})
	case "email", "phone":
		add(f.Name+"IsOptedOut", map[string]any{"type": "bool", "notStorable": true})
		add(f.Name+"IsInvalid", map[string]any{"type": "bool", "notStorable": true})
	}
	return parts
}

const commonParams = "type required default readOnly readOnlyAfterCreate audited tooltip isPersonalData inlineEditDisabled"

// fieldTypes holds, for each type, the parameters that the field manager keeps and those it adds.
var fieldTypes = map[string]struct {
	keeps string
	adds  map[string]any
}{
	"varchar":     {keeps: "maxLength options pattern copyToClipboard"},
	"text":        {keeps: "maxLength rows rowsMin displayRawText"},
	"wysiwyg":     {keeps: "maxLength height"},
	"enum":        {"options optionsReference isSorted style displayAsLabel", map[string]any{"maxLength": 100}},
	"multiEnum":   {"options optionsReference allowCustomOptions maxCount pattern isSorted style", storesItems},
	"array":       {"options optionsReference allowCustomOptions maxCount pattern noEmptyString", storesItems},
	"checklist":   {"options optionsReference maxCount isSorted", storesItems},
	"urlMultiple": {"maxCount strip", storesItems},
	"int":         {keeps: "min max disableFormatting"},
	"float":       {"min max decimalPlaces", nullable},
	"currency":    {keeps: "min max onlyDefaultCurrency conversionDisabled"},
	"bool":        {adds: map[string]any{"notNull": true}},
	"date":        {"useNumericFormat", nullable},
	"datetime":    {"useNumericFormat hasSeconds minuteStep", nullable},
	"url":         {keeps: "maxLength strip copyToClipboard"},
	"barcode":     {"codeType lastChar", map[string]any{"len": 255}},
	"colorpicker": {adds: map[string]any{"maxLength": 7}},
	"address":     {keeps: "viewMap"},
}

var (
	storesItems = map[string]any{"storeArrayValues": true}
	nullable    = map[string]any{"notNull": false}
)

// KeptParams gives what the field manager stores of a request, on top of the stored parameters.
// It drops any other parameter silently, unless fieldManagerAdditionalParamList names it.
func KeptParams(stored, request map[string]any) map[string]any {
	kind, _ := request["type"].(string)
	if current, ok := stored["type"].(string); ok {
		kind = current
	}
	names := strings.Fields(commonParams + " " + fieldTypes[kind].keeps)
	extras, _ := request["fieldManagerAdditionalParamList"].([]any)
	for _, extra := range extras {
		entry, _ := extra.(map[string]any)
		if name, ok := entry["name"].(string); ok {
			names = append(names, name)
		}
	}
	params := map[string]any{}
	if stored["type"] == nil {
		maps.Copy(params, fieldTypes[kind].adds)
	}
	maps.Copy(params, stored)
	for _, name := range names {
		if value, sent := request[name]; sent {
			params[name] = value
		}
	}
	params["type"] = kind
	return params
}
