package app

import (
	"context"
	"os"

	"github.com/jeandeaual/go-locale"

	"nesso/app/internal/home"
	"nesso/app/internal/service"
	"nesso/engine/report"
)

// SavedLanguage is the language of a data folder that has not been opened. It does not create the folder.
func SavedLanguage(ctx context.Context, dir string) report.Language {
	dir, err := home.Find(dir)
	if err != nil || !home.HasData(dir) {
		return SystemLanguage()
	}
	a, err := Open(ctx, Options{Home: dir})
	if err != nil {
		return SystemLanguage()
	}
	defer a.Close()
	return a.Language(ctx)
}

// Language is the one that was chosen, or else the system's.
func (a *App) Language(ctx context.Context) report.Language {
	if settings, err := a.Engine.Settings(ctx); err == nil && settings.Language != "" {
		return settings.Language
	}
	return SystemLanguage()
}

// SystemLanguage is Italian where the system speaks it, and otherwise English.
func SystemLanguage() report.Language {
	// A service is told its language so, and Windows and macOS would not look there.
	if told := report.Language(os.Getenv(service.LanguageVariable)); told == report.Italian || told == report.English {
		return told
	}
	if language, _ := locale.GetLanguage(); language == string(report.Italian) {
		return report.Italian
	}
	return report.English
}

func (a *App) schedulerLanguage(ctx context.Context) report.Language {
	if settings, err := a.Engine.Settings(ctx); err == nil && settings.SchedulerLanguage != "" {
		return settings.SchedulerLanguage
	}
	return a.Language(ctx)
}
