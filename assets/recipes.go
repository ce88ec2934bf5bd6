package assets

import _ "embed" // for the directive below

// Recipes holds the starting points for an integration, as TOML.
//
//go:embed recipes.toml
var Recipes string
