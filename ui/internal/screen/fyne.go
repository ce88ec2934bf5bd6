package screen

import (
	"encoding/json"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"nesso/engine/report"
)

// fyneLabels gives a message for each of Fyne's own labels that Nesso shows: in the file browser and an entry's menu.
var fyneLabels = map[string]string{
	"Cancel": "ui.cancel", "Open": "ui.file.open", "Save": "ui.save", "Quit": "ui.quit.yes", "Copy": "ui.copy",
	"Cut": "ui.fyne.cut", "Paste": "ui.fyne.paste", "Select all": "ui.fyne.select_all", "Undo": "ui.fyne.undo",
	"Redo": "ui.fyne.redo", "Folder": "ui.fyne.folder", "New Folder": "ui.fyne.new_folder",
	"Create Folder": "ui.fyne.create_folder", "Favourites": "ui.fyne.favourites", "Show Hidden Files": "ui.fyne.hidden",
	"File": "ui.rejects.file", "Error": "status.error", "file.name": "ui.col.name", "file.parent": "ui.fyne.parent",
}

// TranslateFyne has Fyne's own labels follow the window's language. Fyne only ever looks under the system's
// locale, so that is where they are filed.
func TranslateFyne(language report.Language) {
	labels := map[string]string{}
	for label, code := range fyneLabels {
		labels[label] = report.Say(code).In(language)
	}
	data, err := json.Marshal(labels)
	if err == nil {
		err = lang.AddTranslationsForLocale(data, lang.SystemLocale())
	}
	if err != nil {
		fyne.LogError("translate Fyne's labels", err)
	}
}
