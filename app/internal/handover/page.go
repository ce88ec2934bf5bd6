// Package handover draws the handover page, as HTML and as PDF. It knows nothing of what the page says.
package handover

import (
	_ "embed"
	"html/template"
	"io"

	"nesso/engine/report"
)

// Page is plain text throughout, already in its language.
type Page struct {
	Language        report.Language
	Title, Subtitle string
	Sections        []Section
}

type Section struct {
	Title  string
	Blocks []Block
}

// Block shows those of its parts that are not empty, in this order.
type Block struct {
	Heading, Text string
	// Facts are pairs of a label and a value.
	Facts  [][2]string
	Header []string
	Rows   [][]string
}

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// HTML writes one file that needs no other, and holds no script.
func (p Page) HTML(w io.Writer) error { return pageTemplate.Execute(w, p) }
