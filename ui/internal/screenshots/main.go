// Screenshots draws the window with no display, on the demo's data and a fixed clock.
//
//	go run -tags ci ./ui/internal/screenshots            the pictures of the README and the manual, in docs/images
//	go run -tags ci ./ui/internal/screenshots -all DIR   every screen, in both themes, languages and sizes
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/shell"
	"nesso/ui/internal/uitest"
)

// variant is one way for the window to appear.
type variant struct {
	theme string
	size  fyne.Size
}

var (
	small, large = fyne.NewSize(1024, 700), fyne.NewSize(1440, 900)
	everyVariant = []variant{{"light", small}, {"dark", small}, {"light", large}, {"dark", large}}
	docsSize     = fyne.NewSize(1180, 740)
	// forDocs gives the theme of each scene that the docs show.
	forDocs = map[string]string{
		"first-start": "light", "mapping": "light", "preview": "light", "home": "light", "conflicts": "dark", "undo": "light",
		"suspect": "light", "value-map": "light", "customer": "light",
	}
)

// studio is a window in one language, and the pictures that are wanted of it.
type studio struct {
	*uitest.Person
	window fyne.Window
	shell  *shell.Shell
	lang   report.Language
	clock  uitest.Clock

	folder string
	// only is nil for the docs' pictures.
	only *regexp.Regexp
}

func main() {
	all := flag.String("all", "", "draw every screen into this `folder`")
	only := flag.String("only", "", "with -all, draw the pictures whose names match this `pattern`")
	flag.Parse()
	log.SetFlags(0)
	if *all == "" {
		shoot(&studio{lang: report.English, folder: filepath.Join("docs", "images")})
		return
	}
	pattern, err := regexp.Compile(*only)
	must(err)
	for _, lang := range []report.Language{report.English, report.Italian} {
		shoot(&studio{lang: lang, folder: *all, only: pattern})
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Helper and Fatalf make the studio a uitest.Failer.
func (*studio) Helper()                           {}
func (*studio) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

func shoot(s *studio) {
	must(os.MkdirAll(s.folder, 0o755))
	home, err := os.MkdirTemp("", "nesso")
	must(err)
	defer os.RemoveAll(home)
	// The pictures do not depend on this machine's Docker, and leave it alone.
	must(os.Setenv("DOCKER_HOST", "unix://"+filepath.Join(home, "no-docker")))
	options := app.Options{Home: home, Now: s.clock.Now, Sleep: uitest.NoSleep}
	data, err := app.Open(context.Background(), options)
	must(err)
	must(data.Engine.Set(context.Background(), "language", string(s.lang)))
	s.window = test.NewApp().NewWindow("Nesso")
	s.window.SetPadded(false)
	s.shell, s.Person = shell.New(s.window, data, shell.Options{Data: options}), uitest.Use(s, s.window)
	s.play()
	must(s.shell.Close())
}

// picture draws a scene in each variant that is wanted. arrange brings it on the screen, and must change no data.
func (s *studio) picture(scene string, arrange func()) {
	if s.only == nil {
		if theme, wanted := forDocs[scene]; wanted {
			s.take(scene, variant{theme, docsSize}, arrange)
		}
		return
	}
	for _, l := range everyVariant {
		if name := fmt.Sprintf("%s.%s.%s.%.0f", scene, s.lang, l.theme, l.size.Width); s.only.MatchString(name) {
			s.take(name, l, arrange)
		}
	}
}

func (s *studio) take(name string, l variant, arrange func()) {
	must(s.shell.Env().App.Engine.Set(context.Background(), "theme", l.theme))
	s.shell.Rebuild()
	s.window.Resize(l.size)
	arrange()
	s.window.Canvas().Unfocus()
	s.Photograph(filepath.Join(s.folder, name+".png"))

	overlays := s.window.Canvas().Overlays()
	for overlays.Top() != nil {
		overlays.Remove(overlays.Top())
	}
	if s.shell.Home(); overlays.Top() != nil {
		s.press("ui.shell.discard")
	}
}

// press taps what shows each message, in turn.
func (s *studio) press(codes ...string) {
	for _, code := range codes {
		s.Tap(report.Say(code).In(s.lang))
	}
}
