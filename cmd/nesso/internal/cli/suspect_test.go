package cli

import (
	"fmt"
	"strings"
	"testing"
)

// dropDozen drops twelve rows, in which # stands for the row's number.
func (o *office) dropDozen(row string) {
	var rows []string
	for i := range 12 {
		rows = append(rows, strings.NewReplacer("#", fmt.Sprint(i+1), "Bar", "Bar "+o.id).Replace(row))
	}
	o.drop(rows...)
}

func TestASuspectRunEndsWithSixAndFailsStatusUntilItIsAnswered(t *testing.T) {
	o := readyOffice(t)
	o.dropDozen("C#;Bar #;Udine;;")
	o.nesso("run", o.id).exits(exitDone)

	o.dropDozen("C#;Bar #;;;")
	o.nesso("preview", o.id).exits(6).says("empty in all 12 rows", "“Udine” would be cleared", "nesso set-aside "+o.id, "nesso run "+o.id+" --accept")
	o.nesso("status").exits(exitDone)
	type suspicion struct {
		Kind, Field, Message string
		Count, Of            int
	}
	run := decode[struct {
		Status     string
		Counts     map[string]int
		Suspicions []suspicion
	}](o.nesso("run", o.id, "--json").exits(6))
	o.equal([]any{"suspect", counts(0, 12, 0, 0, 0, 0)}, []any{run.Status, run.Counts})
	o.equal([]suspicion{{"cleared", "billingAddressCity", "The column city is empty in all 12 rows. Last time it was filled in 12.", 12, 12}}, run.Suspicions)
	o.nesso("status", "--lang=it").exits(exitFailed).says("La colonna city", "--accept")
	o.nesso("status", "--json").exits(exitFailed).says(`"kind":"cleared"`, `"message":"The column city`)
	o.nesso("set-aside", o.id).exits(exitDone).says("sospetti")
	o.nesso("status").exits(exitDone)
	o.nesso("set-aside", o.id).exits(exitFailed).says("No suspect input")

	o.dropDozen("00#;Bar #;Udine;;")
	o.nesso("run", o.id).exits(6).says("nesso recode " + o.id)
	o.nesso("recode", o.id).exits(exitUsage).says("C1", "001", "--yes")
	o.nesso("recode", o.id, "--yes").exits(exitDone).says("12 records have their new codes")
	o.equal(counts(0, 0, 12, 0, 0, 0), decode[printedRun](o.nesso("run", o.id, "--json").exits(exitDone)).Counts)

	o.dropDozen("00#;Bar #;Grado;;")
	o.nesso("run", o.id).exits(6).says("--accept --expect-again")
	o.nesso("run", o.id, "--expect-again").exits(exitUsage)
	o.nesso("run", o.id, "--accept", "--expect-again").exits(exitDone).says("volatile")
	o.equal("Grado", o.account("001").City)
	o.nesso("learned", o.id, "--json").exits(exitDone).says(`"learned":[]`)
}
