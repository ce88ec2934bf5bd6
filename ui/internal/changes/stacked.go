package changes

import (
	"slices"
	"strings"
	"unicode"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// The room for a value in a window of 1024, in lower-case letters: in its own column, and on a line of its own.
const columnLetters, lineLetters = 19, 72

// mostLines keeps one long note from filling the table. The row's dialog has all of it.
const mostLines = 3

// Side is the value before or after a change, with its column's heading.
type Side struct {
	Heading string
	kit.Cell
}

// Stacked gives the lines of one change: the lead followed by both values where their columns can hold them, and
// otherwise each value on lines of its own below the lead.
func Stacked(lead []kit.Cell, before, after Side, tapped func()) []kit.TableRow {
	old, incoming := []rune(before.Text), []rune(after.Text)
	if fitting(old, columnLetters) == len(old) && fitting(incoming, columnLetters) == len(incoming) {
		return []kit.TableRow{{Cells: append(lead, before.Cell, after.Cell), Tapped: tapped}}
	}
	lead[len(lead)-1].Wide = true
	lines, shared := []kit.TableRow{{Cells: lead, Tapped: tapped}}, sharedStart(old, incoming)
	for _, side := range []Side{before, after} {
		heading := kit.Cell{Text: side.Heading, Tone: look.Quiet}
		for _, text := range wrapped([]rune(side.Text), shared) {
			lines = append(lines, kit.TableRow{Cells: []kit.Cell{{}, heading, {Text: text, Tone: side.Tone, Wide: true}}, Tapped: tapped})
			heading.Text = ""
		}
	}
	return lines
}

// fitting says how many of a text's first letters take up no more than some room.
func fitting(text []rune, room float32) int {
	for i, letter := range text {
		if room--; unicode.IsUpper(letter) {
			room -= 0.25
		} else if unicode.IsDigit(letter) {
			room -= 0.1
		}
		if room < 0 {
			return i
		}
	}
	return len(text)
}

// sharedStart says how much of two long texts to pass over, so that the place where they differ is shown.
func sharedStart(a, b []rune) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < lineLetters*(mostLines-1) {
		return 0
	}
	return same - lineLetters/2
}

func wrapped(text []rune, from int) (lines []string) {
	if from > 0 {
		text = append([]rune("…"), text[from:]...)
	}
	for len(lines) < mostLines && len(text) > 0 {
		end := fitting(text, lineLetters)
		if end < len(text) {
			for at, letter := range slices.Backward(text[:end]) {
				if unicode.IsSpace(letter) && at > end/2 {
					end = at + 1
					break
				}
			}
		}
		lines, text = append(lines, strings.TrimSpace(string(text[:end]))), text[end:]
	}
	if len(text) > 0 {
		lines[len(lines)-1] += "…"
	}
	return lines
}
