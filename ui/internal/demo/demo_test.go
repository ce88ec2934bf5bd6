package demo

import (
	"testing"

	"nesso/ui/internal/uitest"
)

func TestTheDemoNeedsACRMOfItsOwn(t *testing.T) {
	b := uitest.NewUnconnected(t)
	b.Show(Playing)
	b.Tap("Start the trial")
	b.WentTo("Trial")
	b.Tap("Play it in practice mode")
	b.WentTo("PlayDemo(true)")
}

func TestTheDemoGoesStepByStepAndKeepsItsBeforeAndAfter(t *testing.T) {
	b := uitest.New(t)
	b.Show(Screen)
	for range 4 {
		b.Tap("One step")
	}
	b.Sees("1 | Rejected | 1 | Conflicts | 1 | To close")
	b.DoesNotSee("Night two, before and after")
	// What is shown is read from the CRM, and is not the story's own text.
	b.Edit("Molino Trerive Srl", "description", "Typed by the evaluator")
	b.Tap("One step")
	b.Tap("To review")
	b.WentTo("ReviewOf(meridia-clienti)")

	b.Must(b.App.Engine.StopWrites(t.Context(), true))
	b.Tap("Play the rest")
	b.DoesNotSee("That was the last step")
	b.Must(b.App.Engine.StopWrites(t.Context(), false))
	b.Tap("Play the rest")

	b.Show(Screen)
	b.Sees("Typed by the evaluator | (empty) | Typed by the evaluator", "Udine | (empty) | (empty)", "(empty) | Udine",
		"have changed places", "Records written: 0.", "That was the last step", "Now try your own file")
	b.DoesNotSee("cVatNumber", "billingAddress")
	if faults := b.Faults(); len(faults) > 0 {
		t.Error(faults)
	}
}
