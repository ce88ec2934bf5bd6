package keyboard_test

import (
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/customer"
	"nesso/ui/internal/home"
	"nesso/ui/internal/journal"
	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/records"
	"nesso/ui/internal/review"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

// morningAfter has a conflict, a close, rejects and a field edited in Espo, all waiting.
func morningAfter(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;", "C2;Bora;Trieste;;", "C3;Carso;Gorizia;;")
	b.Edit("Alba", "description", "Call Monday")
	b.Edit("Bora", "billingAddressCity", "Roma")
	b.Night("C1;Alba;Pordenone;;Pays late", "C2;Bora;Trieste;;", "C4;;Rovigo;;", "C5;;Padova;;")
	return b
}

func list(which report.List) func(*screen.Env) screen.Screen {
	return func(env *screen.Env) screen.Screen { return review.ListScreen(env, "accounts", which, "") }
}

func TestTabReachesAndRingsAllOfTheMorningsScreens(t *testing.T) {
	b := morningAfter(t)
	for name, build := range map[string]func(*screen.Env) screen.Screen{
		"home":      func(env *screen.Env) screen.Screen { return home.Screen(env, false) },
		"search":    func(env *screen.Env) screen.Screen { return customer.SearchScreen(env, "C") },
		"customer":  func(env *screen.Env) screen.Screen { return customer.Screen(env, "accounts", "C1") },
		"entry":     func(env *screen.Env) screen.Screen { return journal.EntryScreen(env, 2) },
		"records":   records.Screen,
		"conflicts": list(report.ConflictList), "closes": list(report.CloseList), "rejects": list(report.RejectList),
		"drift": list(report.DriftList), "look-alikes": list(report.LookAlikeList),
	} {
		b.Show(build)
		for _, fault := range b.Faults() {
			t.Errorf("%s: %s", name, fault)
		}
	}
}

func TestAConflictIsSettledFromTheKeyboard(t *testing.T) {
	b := morningAfter(t)
	b.Show(list(report.ConflictList))
	b.Press(fyne.KeyReturn)
	if note := b.Account("Alba").Values["description"]; note != "Call Monday" {
		t.Fatalf("Enter alone has chosen a side: the note is %q", note)
	}
	b.TabTo(b.Env.T("ui.conflicts.keep_source"))
	b.Press(fyne.KeyReturn)
	if note := b.Account("Alba").Values["description"]; note != "Pays late" {
		t.Errorf("the note is %q", note)
	}
}

func TestSpaceTicksATablesRow(t *testing.T) {
	b, ticked := uitest.New(t), ""
	table := screen.NewTable(b.Env, kit.Col{Title: "Name", Weight: 1})
	table.TickAll = func(bool) {}
	table.SetList(100, func(i int) kit.TableRow {
		name := "Row " + strconv.Itoa(i)
		return kit.TableRow{Cells: kit.Cells(name), OnTick: func(bool) { ticked = name }}
	})
	b.Show(func(*screen.Env) screen.Screen { return screen.Screen{Content: kit.Page("Rows", "", table)} })
	b.TabTo("Row 0")
	if b.Press(fyne.KeyEnd, fyne.KeyUp, fyne.KeySpace); ticked != "Row 98" {
		t.Errorf("Space ticked %q", ticked)
	}
}

func TestTheArrowsKeepToAColumnAndTheNextPageStartsAtItsTop(t *testing.T) {
	b, body := uitest.New(t), kit.Slot()
	grid := func(names ...string) fyne.CanvasObject {
		button := func(i int) fyne.CanvasObject { return kit.Button(names[i], nil, func() {}) }
		return kit.Column(kit.Even(button(0), button(1)), kit.Even(button(2), button(3)))
	}
	kit.Set(body, grid("a", "b", "c", "d"))
	next := kit.Primary("Next", nil, func() { kit.Set(body, grid("e", "f", "g", "h")) })
	b.Show(func(*screen.Env) screen.Screen {
		return screen.Screen{Content: kit.Page("Grid", "", kit.Column(body, next))}
	})
	if b.Press(fyne.KeyTab, fyne.KeyRight, fyne.KeyDown); b.Focus() != "d" {
		t.Fatalf("below b is %q", b.Focus())
	}
	b.PressWith(keyboard.Command, fyne.KeyReturn)
	if b.Press(fyne.KeyTab); b.Focus() != "e" {
		t.Errorf("the next page starts at %q", b.Focus())
	}
}
