package assets

import _ "embed" // for the directives below

// DemoWords holds the names and places from which the demo's company is invented, as TOML.
//
//go:embed demo/words.toml
var DemoWords string

// DemoConfig holds the demo's connections and integrations, with no folders yet.
//
//go:embed demo/config.yaml
var DemoConfig []byte
