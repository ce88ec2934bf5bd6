package screen

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

const recentShown = 4

// usualFolders are where an exported file lands, under a person's own folder. Linux names them in the system's language.
var usualFolders = []string{".", "Downloads", "Desktop", "Documents", "Scaricati", "Scrivania", "Documenti"}

type recentFile struct {
	path     string
	modified time.Time
}

// offerRecent lists the newest files with some endings, which spares most people the browser.
func (p *pathDialog) offerRecent(endings []string) {
	e := p.env
	Load(e, func(context.Context) ([]recentFile, error) { return recentFiles(endings), nil }, func(files []recentFile, _ error) {
		if len(files) == 0 {
			return
		}
		p.recent.Add(kit.Caption(e.T("ui.file.recent")))
		for _, file := range files {
			where := filepath.Base(filepath.Dir(file.path)) + " · " + e.When(file.modified)
			line := kit.Lead(kit.Icon(look.Info, theme.FileTextIcon(), 18), kit.Strong(filepath.Base(file.path)).OneLine(), kit.Caption(where).Unwrapped())
			p.recent.Add(kit.NewTile(kit.Inset(look.GapSmall+2, look.GapSmall, line), func() {
				p.entry.SetText(file.path)
				p.submit()
			}))
		}
		p.dialog.Refresh()
	})
}

func recentFiles(endings []string) (files []recentFile) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	for _, folder := range usualFolders {
		entries, _ := os.ReadDir(filepath.Join(home, folder)) // most are not there
		for _, entry := range entries {
			name := entry.Name()
			// Excel keeps a ~$ file beside each open workbook.
			if entry.IsDir() || strings.ContainsAny(name[:1], ".~") || !slices.Contains(endings, strings.ToLower(filepath.Ext(name))) {
				continue
			}
			if info, err := entry.Info(); err == nil {
				files = append(files, recentFile{filepath.Join(home, folder, name), info.ModTime()})
			}
		}
	}
	slices.SortFunc(files, func(a, b recentFile) int { return b.modified.Compare(a.modified) })
	return files[:min(len(files), recentShown)]
}
