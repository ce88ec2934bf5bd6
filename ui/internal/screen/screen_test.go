package screen_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func blank(t *testing.T) *uitest.Bench {
	b := uitest.NewUnconnected(t)
	b.Show(func(*screen.Env) screen.Screen { return screen.Screen{Content: kit.Column()} })
	return b
}

func TestATablePagesAndStaysOnAPageThatExists(t *testing.T) {
	b := uitest.NewUnconnected(t)
	var table *screen.Table
	var tapped string
	rows := make([]kit.TableRow, 1450)
	for i := range rows {
		name := "row " + strconv.Itoa(i+1)
		rows[i] = kit.TableRow{Cells: kit.Cells(name), Tapped: func() { tapped = name }}
	}
	b.Show(func(env *screen.Env) screen.Screen {
		table = screen.NewTable(env, kit.Col{Title: "Name", Weight: 1})
		table.SetEmpty(kit.Body("Nothing here"))
		table.SetRows(rows)
		return screen.Screen{Content: table}
	})
	b.Sees("row 1 |", "1–200 of 1,450")
	b.Tap("Next")
	b.Tap("row 202")
	if tapped != "row 202" {
		t.Errorf("tapped %q, want row 202", tapped)
	}
	table.SetRows(rows[:3])
	b.Sees("row 1 | row 2 | row 3")
	b.DoesNotSee("Next", "Nothing here")
	table.SetRows(nil)
	b.Sees("Nothing here")
}

func TestWorkShowsCountsAndCancelEndsItsContext(t *testing.T) {
	b := blank(t)
	var got error
	screen.Work(b.Env, "Long work", func(ctx context.Context, progress func(report.Progress)) (int, error) {
		progress(report.Progress{Step: report.Say("step.writing"), Done: 1200, Total: 100000})
		b.Sees("Long work", "Writing to Espo: 1,200 of 100,000")
		b.Tap("Stop")
		return 0, errors.Join(errors.New("the connection was cut"), context.Cause(ctx))
	}, func(_ int, err error) { got = err })
	if !screen.Cancelled(got) {
		t.Errorf("the work ended with %v, want it cancelled", got)
	}
	b.DoesNotSee("Long work")
}

type closer struct{ closed bool }

func (c *closer) Close() error {
	c.closed = true
	return nil
}

func TestWhatIsLoadedForAScreenThatWasLeftIsClosedAndNotShown(t *testing.T) {
	env, leave := blank(t).Env.ForScreen()
	value := &closer{}
	screen.Load(env, func(context.Context) (*closer, error) {
		leave()
		return value, nil
	}, func(*closer, error) { t.Error("a screen that was left got its value") })
	if !value.closed {
		t.Error("the value was left open")
	}
}

func TestATypedPathMayBeQuotedAndMustExist(t *testing.T) {
	b := blank(t)
	file := uitest.WriteLines(t, t.TempDir(), "a b.csv", "code")
	var chosen string
	b.Env.OpenFile("Choose", nil, func(path string) { chosen = path })
	b.GivePath(file + ".missing")
	b.Sees("There is no file at")
	b.GivePath(` "` + file + `" `)
	if chosen != file {
		t.Errorf("chose %q, want %q", chosen, file)
	}
}

func TestSavingOverAFileAsksAndTouchesNothing(t *testing.T) {
	b := blank(t)
	file := uitest.WriteLines(t, t.TempDir(), "page.html", "precious")
	var chosen string
	b.Env.SaveFile("Save", "page.html", func(path string) { chosen = path })
	b.GivePath(filepath.Dir(file))
	b.Sees("exists already")
	b.Tap("Cancel")
	if content, _ := os.ReadFile(file); chosen != "" || string(content) != "precious\n" {
		t.Fatalf("after Cancel, chose %q and the file holds %q", chosen, content)
	}
	b.Tap("Save")
	b.Tap("Replace")
	if chosen != file {
		t.Errorf("chose %q, want %q", chosen, file)
	}
}

func TestAColumnMakesRoomForTextThatWraps(t *testing.T) {
	blank(t)
	long, below := kit.Body("one two three four five six seven eight nine ten eleven twelve"), kit.Body("below")
	kit.Column(kit.Card("", long), below).Resize(fyne.NewSize(160, 600))
	if line := below.Size().Height; long.Size().Height < 3*line || below.Position().Y < long.Size().Height {
		t.Errorf("the text is %v tall and the next starts at %v, with lines of %v", long.Size().Height, below.Position().Y, line)
	}
}

func TestNothingIsSavedOverNessosOwnFiles(t *testing.T) {
	b := blank(t)
	b.Env.SaveFile("Save", "copy.db", func(string) { t.Error("the database would be replaced") })
	b.GivePath(filepath.Join(b.App.Engine.Dir(), "nesso.db"))
	b.Sees("cannot be replaced")
}

// watchedWindow counts the frames that are asked of its canvas.
type watchedWindow struct {
	fyne.Window
	frames *int
}

type watchedCanvas struct {
	fyne.Canvas
	frames *int
}

func (w watchedWindow) Canvas() fyne.Canvas       { return watchedCanvas{w.Window.Canvas(), w.frames} }
func (c watchedCanvas) Refresh(fyne.CanvasObject) { *c.frames++ }

func TestAFrameIsDrawnAfterWhatWasLoadedOrDone(t *testing.T) {
	b := blank(t)
	var frames int
	b.Env.Window = watchedWindow{b.Env.Window, &frames}
	screen.Load(b.Env, func(context.Context) (int, error) { return 0, nil }, func(int, error) { frames = 0 })
	if frames == 0 {
		t.Error("no frame follows a load")
	}
	b.Env.Do(func(context.Context) error { return nil }, func() { frames = 0 })
	if frames == 0 {
		t.Error("no frame follows a change")
	}
}
