package guard

import (
	"cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// A run asks before it closes more than so many records and more than this share of the open ones.
const defaultAskOver, defaultAskOverPercent = 10, 20

func reasonToAsk(c *rule.Close, habits Habits, totals Totals) error {
	switch {
	case totals.Closing == 0:
		return nil
	case totals.Rows == 0:
		return report.Say("closing.ask_empty")
	case !habits.ClosesAgreed:
		return report.Say("closing.ask_first")
	case habits.SplitList:
		return report.Say("closing.ask_split")
	case tooMany(c, totals.Closing, totals.Open):
		return report.Say("closing.ask_many").Count(totals.Open)
	default:
		return nil
	}
}

func tooMany(c *rule.Close, closing, open int) bool {
	records, percent := cmp.Or(c.AskOver, new(defaultAskOver)), cmp.Or(c.AskOverPercent, new(defaultAskOverPercent))
	return !c.NoGuard && closing > *records && closing*100 > *percent*open
}
