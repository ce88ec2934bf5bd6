package assets

import _ "embed" // for the directive below

// TrialServices is the Compose file of the trial's database and EspoCRM.
//
//go:embed trial/services.yml
var TrialServices []byte
