// Package assets holds the files that are embedded in Nesso's programs.
package assets

import "embed"

// Messages holds every sentence that a user reads, as messages/AREA.LANGUAGE.toml.
//
//go:embed messages
var Messages embed.FS
