package report

import "time"

// Alias is a code that stands for the record of another: links by it find that record, and its own row writes nothing.
type Alias struct {
	Key   string    `json:"key"`
	Of    string    `json:"of"`
	Since time.Time `json:"since"`
}
