package assets

import "embed"

// Synonyms holds what column headers mean, as synonyms/LANGUAGE.toml, and the fields that those meanings
// go to, as synonyms/fields.toml.
//
//go:embed synonyms
var Synonyms embed.FS
