package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/desktop"
	"nesso/ui/internal/shell"
	"nesso/ui/internal/uitest"
)

type tray struct{ menu *fyne.Menu }

func (t *tray) SetSystemTrayMenu(menu *fyne.Menu) { t.menu = menu }

func keep(t *testing.T, tray desktop.Tray) (keeper *desktop.Keeper, p *uitest.Person, quit *bool) {
	t.Helper()
	data, err := app.Open(t.Context(), app.Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	window := uitest.NewWindow(t)
	s := shell.New(window, data, shell.Options{Language: report.English})
	t.Cleanup(func() { _ = s.Close() })
	quit = new(bool)
	return desktop.Keep(s, tray, func() { *quit = true }), uitest.Use(t, window), quit
}

func TestWithNoTrayClosingAsks(t *testing.T) {
	keeper, p, quit := keep(t, nil)
	keeper.CloseWindow()
	keeper.CloseWindow()
	p.Sees("automatic runs do not happen")
	p.Tap("Cancel")
	p.Sees("Welcome to Nesso")
	if *quit {
		t.Fatal("it quit after a no")
	}
	keeper.CloseWindow()
	if p.Tap("Quit"); !*quit {
		t.Error("it did not quit after a yes")
	}
}

func TestWithATrayClosingSaysOnceThatNessoGoesOn(t *testing.T) {
	keeper, p, quit := keep(t, &tray{})
	keeper.CloseWindow()
	p.Tap("Close the window")
	keeper.Raise()
	keeper.CloseWindow()
	p.DoesNotSee("Nesso keeps running")
	if *quit {
		t.Error("it quit")
	}
}

func TestTheTrayPullsTheWriteSwitchAndFollowsTheLanguage(t *testing.T) {
	tray := &tray{}
	_, p, _ := keep(t, tray)
	tray.menu.Items[1].Action()
	p.Sees("Writes stopped")
	p.Tap("Continua in italiano")
	if label := tray.menu.Items[1].Label; label != "Consenti le scritture" {
		t.Errorf("the tray offers %q", label)
	}
}

func TestASecondLaunchRaisesTheFirstWindow(t *testing.T) {
	home := t.TempDir()
	first, err := desktop.Claim(home)
	if err != nil || first == nil {
		t.Fatalf("the first launch got %v, %v", first, err)
	}
	raised := make(chan struct{}, 10)
	if err := first.OnKnock(func() { raised <- struct{}{} }); err != nil {
		t.Fatal(err)
	}
	if second, err := desktop.Claim(home); second != nil || err != nil {
		t.Fatalf("the second launch got %v, %v", second, err)
	}
	<-raised
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	third, err := desktop.Claim(home)
	if err != nil || third == nil {
		t.Fatalf("a launch after the first has ended got %v, %v", third, err)
	}
	_ = third.Close()
}

func TestADataFolderThatCannotBeOpenedIsASentence(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a-file")
	if err := os.WriteFile(home, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := app.Open(t.Context(), app.Options{Home: home})
	window := uitest.NewWindow(t)
	desktop.Refuse(window, report.Italian, err)
	uitest.Use(t, window).Sees("Nesso non riesce ad aprire la cartella dei dati", home)
}
