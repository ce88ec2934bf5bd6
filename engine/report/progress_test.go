package report

import (
	"testing"
	"time"
)

func TestProgressSaysWhatIsDoneAndTheTimeLeft(t *testing.T) {
	for left, want := range map[time.Duration]string{
		0: "", time.Millisecond: ", about 5 seconds left", 41 * time.Second: ", about 45 seconds left", 56 * time.Second: ", about 1 minute left",
		100 * time.Minute: ", about 100 minutes left", 170 * time.Minute: ", about 3 hours left",
	} {
		p := Progress{Step: Say("step.writing"), Done: 1200, Total: 5000, Left: left, Written: Counts{Create: 1190, Reject: 10}}
		if want = "Writing to Espo: 1,200 of 5,000" + want + " · 1,190 new, 10 rejected"; p.In(English) != want {
			t.Errorf("%v reads %q, want %q", left, p.In(English), want)
		}
	}
}
