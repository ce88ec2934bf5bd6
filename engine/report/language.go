package report

import (
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"nesso/assets"
)

// Language is one of the languages that Nesso speaks. Anything but Italian reads as English.
type Language string

// The languages of the catalogue.
const (
	English Language = "en"
	Italian Language = "it"
)

func (l Language) tag() language.Tag {
	if l == Italian {
		return language.Italian
	}
	return language.English
}

// Number writes n with the language's thousands separator.
func (l Language) Number(n int) string { return message.NewPrinter(l.tag()).Sprint(n) }

// Time writes a day and a minute, in t's own zone.
func (l Language) Time(t time.Time) string {
	if l == Italian {
		return t.Format("02/01/2006 15:04")
	}
	return t.Format("2006-01-02 15:04")
}

// Each language loads on first use, since a command only ever needs one.
var localizers = map[language.Tag]func() *i18n.Localizer{
	language.English: sync.OnceValue(func() *i18n.Localizer { return loadCatalogue(language.English) }),
	language.Italian: sync.OnceValue(func() *i18n.Localizer { return loadCatalogue(language.Italian) }),
}

// loadCatalogue panics on a bad file: the files are embedded, so that is a fault of the build.
func loadCatalogue(tag language.Tag) *i18n.Localizer {
	bundle := i18n.NewBundle(tag)
	bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	paths, _ := fs.Glob(assets.Messages, "messages/*."+tag.String()+".toml")
	for _, path := range paths {
		if _, err := bundle.LoadMessageFileFS(assets.Messages, path); err != nil {
			panic(fmt.Sprintf("%s: %v", path, err))
		}
	}
	return i18n.NewLocalizer(bundle, tag.String())
}
