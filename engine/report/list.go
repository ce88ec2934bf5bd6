package report

// List is one of the lists to which a count can lead.
type List string

// The lists. The first six are those of what waits for a person.
const (
	RejectList    List = "rejects"
	LookAlikeList List = "look_alikes"
	ConflictList  List = "conflicts"
	CloseList     List = "closes"
	DriftList     List = "drift"
	RetryList     List = "retries"
	// EntryList is what one journal entry wrote, and WarningList the rows that it warned of.
	EntryList   List = "entry"
	WarningList List = "warnings"
	JournalList List = "journal"
	// PreviewList is what a run would change.
	PreviewList List = "preview"
)
