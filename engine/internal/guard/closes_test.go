package guard

import (
	"testing"

	"nesso/engine/rule"
)

func TestClosingAsksOnlyPastBothLimits(t *testing.T) {
	for _, c := range []struct {
		close         rule.Close
		closing, open int
		asks          bool
	}{
		{rule.Close{}, 10, 10, false},
		{rule.Close{}, 11, 220, false},
		{rule.Close{}, 11, 219, true},
		{rule.Close{NoGuard: true}, 500, 500, false},
		{rule.Close{AskOver: new(0), AskOverPercent: new(0)}, 1, 9000, true},
	} {
		if got := tooMany(&c.close, c.closing, c.open); got != c.asks {
			t.Errorf("%d of %d: asks is %v", c.closing, c.open, got)
		}
	}
}
