package shell_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/uitest"
)

func faultless(t *testing.T, p *uitest.Person, place string) {
	t.Helper()
	for _, fault := range p.Faults() {
		t.Errorf("%s: %s", place, fault)
	}
}

func TestAFileIsLoadedAndUndoneWithoutAMouse(t *testing.T) {
	s, p := open(t)
	faultless(t, p, "the welcome")
	s.UsePractice(true)
	p.PressWith(keyboard.Command, fyne.KeyO)
	faultless(t, p, "the file dialog")
	p.Write(exported(t, t.TempDir(), time.Hour, "C1;Alba;Udine;Call Monday", "C2;Bora;Trieste;"))
	p.Press(fyne.KeyReturn)
	for step := 1; !p.CanTap("Run now"); step++ {
		if step > 5 {
			t.Fatalf("the main button does not lead to a preview:\n%s", p.Reads())
		}
		faultless(t, p, "step "+strconv.Itoa(step))
		p.PressWith(keyboard.Command, fyne.KeyReturn)
	}
	faultless(t, p, "the preview")
	p.PressWith(keyboard.Command, fyne.KeyReturn)
	if s.Env().InDialog() {
		p.Press(fyne.KeyEscape)
	}
	for digit := range 8 {
		p.PressWith(keyboard.Command, fyne.KeyName(strconv.Itoa(digit+1)))
		faultless(t, p, "screen "+strconv.Itoa(digit+1))
	}

	p.PressWith(keyboard.Command, fyne.Key3)
	p.Press(fyne.KeyReturn)
	if s.Env().InDialog() {
		t.Fatalf("Enter alone has started something in the journal:\n%s", p.Reads())
	}
	p.TabTo("Undo")
	p.Press(fyne.KeyReturn)
	faultless(t, p, "the undo's question")
	p.Press(fyne.KeyReturn, fyne.KeyEscape)
	p.Sees("Undone")
	if p.Clicks != 0 {
		t.Errorf("it took %d clicks", p.Clicks)
	}
}

func TestEscapeClosesADialogFromItsEntryAndShortcutsWaitForThat(t *testing.T) {
	s, p := open(t)
	s.UsePractice(true)
	p.PressWith(keyboard.Command, fyne.KeyO)
	p.Write("half a path")
	p.PressWith(keyboard.Command, fyne.Key3)
	p.Sees("half a path")
	p.Press(fyne.KeyEscape)
	if s.Env().InDialog() {
		t.Fatal("the dialog is still open")
	}
	p.DoesNotSee(s.Env().T("ui.journal.none"))
	p.PressWith(keyboard.Command, fyne.Key3)
	p.Sees(s.Env().T("ui.journal.none"))
}

func TestEnterNeverPressesARedButton(t *testing.T) {
	s, p := open(t)
	erased := false
	s.Env().ConfirmDanger("Erase?", "All of it.", "Erase", func() { erased = true })
	if p.Press(fyne.KeyReturn, fyne.KeyReturn); erased {
		t.Fatal("Enter alone has erased it")
	}
	p.TabTo("Erase")
	if p.Press(fyne.KeyReturn); !erased {
		t.Error("Enter does not press the button that has the focus")
	}
}

func TestAnEnterThatIsHeldDownAnswersNoQuestion(t *testing.T) {
	s, p := open(t)
	answered := false
	s.Env().Confirm("Go on?", "It writes.", "Go on", func() { answered = true })
	if p.Keys.Press(keyboard.Stroke{Key: fyne.KeyReturn}, true); answered {
		t.Fatal("the repeat has answered")
	}
	if p.Press(fyne.KeyReturn); !answered {
		t.Error("Enter does not press the main button")
	}
}

func TestF6GoesRoundThePanes(t *testing.T) {
	s, p := open(t)
	s.UsePractice(true)
	var stops []fyne.Focusable
	for range 4 {
		p.Press(fyne.KeyF6)
		stops = append(stops, s.Env().Window.Canvas().Focused())
	}
	if stops[3] != stops[0] || len(slices.Compact(stops)) != 4 {
		t.Errorf("F6 stopped at %v, want the page, the sidebar, the top bar and the page", stops)
	}
}

func TestHelpListsTheKeysAndOpensTheGuide(t *testing.T) {
	_, p := open(t)
	p.Press(fyne.KeyF1)
	p.Sees("+O | Open a file", "+3 | Journal")
	p.Press(fyne.KeyReturn)
	p.Sees("Nesso in the office")
	p.DoesNotSee("---")
}
