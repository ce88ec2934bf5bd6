package report

import (
	"fmt"
	"io/fs"
	"maps"
	"strconv"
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

// In gives the sentence in a language. A code that the catalogue lacks is shown as it is.
func (m Message) In(lang Language) string {
	data := make(map[string]string, len(m.Args)+1)
	maps.Copy(data, m.Args)
	config := i18n.LocalizeConfig{MessageID: m.Code, TemplateData: data}
	if n, err := strconv.Atoi(m.Args[countArg]); err == nil {
		config.PluralCount = n
		data[countArg] = lang.Number(n)
	}
	if m.Cause != nil {
		data["cause"] = m.Cause.In(lang)
	}
	// A missing plural form is an error that still comes with the "other" form's text.
	text, _ := localizers[lang.tag()]().Localize(&config)
	if text == "" {
		return m.Code
	}
	return text
}
