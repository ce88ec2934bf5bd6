package shell

import (
	"runtime"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/docs"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// Help lists the keys, and leads to the office's guide.
func (s *Shell) Help() {
	env, command := s.env, "Ctrl+"
	if runtime.GOOS == "darwin" {
		command = "Cmd+"
	}
	line := func(keys, code string) fyne.CanvasObject {
		return kit.Lead(kit.Wide(104, kit.Strong(keys)), kit.Body(env.T(code)))
	}
	moving := kit.Stack(look.GapSmall, kit.Muted(env.T("help.moving")),
		line("Tab", "help.tab"), line(env.T("help.key.enter"), "help.enter"), line(command+env.T("help.key.enter"), "help.main"),
		line(env.T("help.key.space"), "help.space"), line("Esc", "help.escape"), line(env.T("help.key.arrows"), "help.arrows"),
		line(env.T("help.key.pages"), "help.pages"), line("F6", "help.pane"), line("F8", "help.password"))
	going := kit.Stack(look.GapSmall, kit.Muted(env.T("help.going")), line(command+"O", "help.open"), line(command+"F", "help.find"))
	for i, to := range s.numberedScreens() {
		going.Add(line(command+strconv.Itoa(i+1), to.item))
	}
	going.Add(line("F1", "help.title"))
	env.Offer(env.T("help.title"), kit.Split(look.Gap, 450, moving, going), kit.Primary(env.T("help.guide"), theme.DocumentIcon(), s.guide))
}

func (s *Shell) guide() {
	env, page := s.env, docs.OfficeGuide
	if env.Lang == report.Italian {
		page = docs.GuidaUfficio
	}
	title, body, _ := strings.Cut(page, "\n")
	text := widget.NewRichTextFromMarkdown(forFyne(body))
	text.Wrapping = fyne.TextWrapWord
	env.Offer(strings.TrimSpace(strings.TrimPrefix(title, "#")), text)
}

// forFyne leaves out pictures, and makes a list of each table, which Fyne cannot draw.
func forFyne(markdown string) string {
	var lines []string
	for line := range strings.Lines(markdown) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case strings.HasPrefix(line, "!["):
		case strings.HasPrefix(line, "| ---"):
			lines = lines[:len(lines)-1] // the table's head
		case strings.HasPrefix(line, "|"):
			cells := strings.Split(strings.Trim(line, "| "), " | ")
			lines = append(lines, "- "+cells[0]+": "+strings.Join(cells[1:], " — "))
		default:
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
