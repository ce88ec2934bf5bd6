package guard

import (
	"nesso/engine/report"
	"nesso/engine/rule"
)

// TailRows is how many of a list's last rows must all be missing for the next to look cut short.
const TailRows = 5

func reasonToAsk(c *rule.Close, habits Habits, totals *Totals) error {
	switch list := totals.list; {
	case list.Closing == 0:
		return nil
	case list.Unchanged+totals.rows == 0:
		return report.Say("closing.ask_empty")
	case list.LostTail && !c.NoGuard:
		return report.Say("closing.ask_tail")
	case !habits.ClosesAgreed:
		return report.Say("closing.ask_first")
	case habits.SplitList:
		return report.Say("closing.ask_split")
	case tooMany(c, list.Closing, list.Open):
		return report.Say("closing.ask_many").Count(list.Open)
	default:
		return nil
	}
}

func tooMany(c *rule.Close, closing, open int) bool {
	return !c.NoGuard && limitOf(c.AskOver, c.AskOverPercent, limit{rule.CloseAskOver, rule.CloseAskOverPercent}).passedBy(closing, open)
}
