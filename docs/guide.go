// Package docs embeds the pages of the manual that the window shows.
package docs

import _ "embed"

// GuidaUfficio is the office's guide in Italian, as Markdown.
//
//go:embed guida-ufficio.md
var GuidaUfficio string

// OfficeGuide is the same guide in English.
//
//go:embed office-guide.md
var OfficeGuide string
