package assets

import _ "embed" // for the directive below

// Icon is icon.svg as a PNG of 512 pixels.
//
//go:embed icon.png
var Icon []byte
