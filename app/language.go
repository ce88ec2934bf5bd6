package app

import (
	"context"
	"os"
	"path/filepath"

	"github.com/jeandeaual/go-locale"

	"nesso/engine/report"
)

// SavedLanguage is the language of a data folder that has not been opened. It does not create the folder.
func SavedLanguage(ctx context.Context, home string) report.Language {
	home, err := homeFolder(home)
	if err == nil {
		_, err = os.Stat(filepath.Join(home, "nesso.db"))
	}
	if err != nil {
		return SystemLanguage()
	}
	a, err := Open(ctx, Options{Home: home})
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
