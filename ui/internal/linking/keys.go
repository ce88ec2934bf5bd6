package linking

import (
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
)

// The keys of a row. The letters begin the buttons' words in both languages. A digit chooses a record.
const (
	keySame      = 's'
	keyDifferent = 'd'
	keySkip      = ' '
	keyPrevious  = '←'
	keyUp        = '↑'
	keyDown      = '↓'
)

var namedKeys = map[fyne.KeyName]rune{
	fyne.KeyRight: keySkip, fyne.KeyLeft: keyPrevious, fyne.KeyBackspace: keyPrevious, fyne.KeyUp: keyUp, fyne.KeyDown: keyDown,
}

// press does what a key or its button asks for.
func (p *page) press(key rune) {
	if p.asking && key == keyPrevious {
		p.turnTo(p.at - 1)
		p.show()
	}
	if !p.asking || key == keyPrevious || p.at == len(p.rows) {
		return
	}
	row := p.rows[p.at]
	switch place := int(key - '1'); {
	case key == keySame && p.givenTo() == "":
		p.answers[row.Key] = row.Candidates[p.chosen].ID
		p.turnTo(p.unanswered(p.at))
	case key == keyDifferent && row.CanCreate:
		p.answers[row.Key] = different
		p.turnTo(p.unanswered(p.at))
	case key == keyDifferent:
		p.refused = true
	case key == keySkip:
		p.turnTo(p.at + 1)
	case key == keyUp:
		p.chosen = max(p.chosen-1, 0)
	case key == keyDown:
		p.chosen = min(p.chosen+1, len(row.Candidates)-1)
	case place >= 0 && place < len(row.Candidates):
		p.chosen = place
	default:
		return
	}
	p.show()
}

// A pad holds the row that is shown, and takes the keys that answer it.
type pad struct {
	widget.BaseWidget
	content *fyne.Container
	press   func(rune)
	// down is true while a key is held, and spent once it has acted. Its repeats must not answer rows unseen.
	down, spent bool
}

func newPad(press func(rune)) *pad {
	p := &pad{content: kit.Slot(), press: press}
	p.ExtendBaseWidget(p)
	return p
}

func (p *pad) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.content) }
func (p *pad) Parts() []fyne.CanvasObject          { return []fyne.CanvasObject{p.content} }
func (p *pad) FocusGained()                        {}
func (p *pad) FocusLost()                          { p.KeyUp(nil) }
func (p *pad) KeyDown(*fyne.KeyEvent)              { p.down, p.spent = true, false }
func (p *pad) KeyUp(*fyne.KeyEvent)                { p.down, p.spent = false, false }

func (p *pad) TypedRune(r rune) {
	if !p.spent {
		p.spent = p.down
		p.press(unicode.ToLower(r))
	}
}

func (p *pad) TypedKey(event *fyne.KeyEvent) {
	if key, named := namedKeys[event.Name]; named {
		p.press(key)
	}
}
