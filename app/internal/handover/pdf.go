package handover

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"

	"nesso/engine/report"
)

// Lengths are in millimetres, on A4.
const (
	margin     = 18.0
	textWidth  = 210 - 2*margin
	textBottom = 297 - margin
	labelWidth = 0.28 * textWidth
	gutter     = 3.0
	padding    = 0.9
	// afterHeading is the room that a heading needs below it, so as not to end a page.
	afterHeading = 20.0
	// leading turns a font's size in points into its line height.
	leading = 0.48
)

type colour struct{ red, green, blue int }

type style struct {
	weight string
	points float64
	colour
}

var (
	ink, grey, accent, hairline = colour{28, 36, 48}, colour{86, 96, 112}, colour{15, 107, 107}, colour{221, 226, 232}

	titleStyle   = style{"B", 19, ink}
	sectionStyle = style{"B", 13, accent}
	headingStyle = style{"B", 10, ink}
	headerStyle  = style{"B", 9, grey}
	bodyStyle    = style{"", 9.5, ink}
	cellStyle    = style{"", 9, ink}
	labelStyle   = style{"", 9, grey}
	footerStyle  = style{"", 7.5, grey}
)

func (s style) lineHeight() float64 { return s.points * leading }

// sheet is a PDF being written from top to bottom.
type sheet struct {
	pdf    *fpdf.Fpdf
	glyphs *sfnt.Font
	y      float64
	// lacksLetters is true once a letter has had to be spelt by its number.
	lacksLetters bool
}

// PDF writes the page on A4, with its fonts inside. If they lack a letter, the page says so at its top.
func (p Page) PDF(w io.Writer) error {
	glyphs, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	s := p.draw(glyphs)
	if s.lacksLetters {
		p.Subtitle += "\n" + report.Say("handover.page.unprintable").In(p.Language)
		s = p.draw(glyphs)
	}
	return s.pdf.Output(w)
}

func (p Page) draw(glyphs *sfnt.Font) *sheet {
	s := &sheet{pdf: fpdf.New("P", "mm", "A4", ""), glyphs: glyphs}
	// The library writes into the font that it is given.
	s.pdf.AddUTF8FontFromBytes("go", "", slices.Clone(goregular.TTF))
	s.pdf.AddUTF8FontFromBytes("go", "B", slices.Clone(gobold.TTF))
	s.pdf.SetTitle(p.Title, true)
	s.pdf.SetLang(string(p.Language))
	s.pdf.SetCellMargin(0)
	s.pdf.SetAutoPageBreak(false, 0)
	s.pdf.SetFooterFunc(func() {
		s.put(footerStyle, margin, textBottom+margin/3, s.printable(p.Title)+" · "+strconv.Itoa(s.pdf.PageNo()))
	})
	s.newPage()
	s.paragraph(titleStyle, p.Title)
	s.paragraph(labelStyle, p.Subtitle)
	for _, section := range p.Sections {
		s.section(section)
	}
	return s
}

func (s *sheet) section(section Section) {
	s.y += 5
	opening := afterHeading
	if len(section.Blocks) > 0 {
		opening = s.roomFor(section.Blocks[0])
	}
	s.makeRoom(sectionStyle.lineHeight() + afterHeading/2 + opening)
	s.paragraph(sectionStyle, section.Title)
	s.rule(accent, 0.4)
	s.y++
	for _, block := range section.Blocks {
		s.y += 1.5
		if block.Heading != "" {
			s.y++
			s.makeRoom(s.roomFor(block))
			s.paragraph(headingStyle, block.Heading)
		}
		if block.Text != "" {
			s.paragraph(bodyStyle, block.Text)
		}
		for _, fact := range block.Facts {
			s.row(fact[:], []float64{labelWidth, textWidth - labelWidth}, []style{labelStyle, cellStyle}, hairline, func() {})
		}
		if len(block.Rows) > 0 {
			s.table(block.Header, block.Rows)
		}
	}
}

// roomFor estimates the height of a block's text, facts and first rows, which read best on one page.
func (s *sheet) roomFor(block Block) float64 {
	const firstRows = 4
	rows := len(block.Facts) + min(len(block.Rows), firstRows)
	return afterHeading/2 + float64(len(s.lines(bodyStyle, block.Text, textWidth)))*bodyStyle.lineHeight() +
		float64(rows)*(cellStyle.lineHeight()+4*padding)
}

func (s *sheet) newPage() {
	s.pdf.AddPage()
	s.y = margin
}

// makeRoom turns the page if a height does not fit on this one, and says whether it did.
func (s *sheet) makeRoom(height float64) bool {
	if s.y+height <= textBottom {
		return false
	}
	s.newPage()
	return true
}

func (s *sheet) use(st style) {
	s.pdf.SetFont("go", st.weight, st.points)
	s.pdf.SetTextColor(st.red, st.green, st.blue)
}

func (s *sheet) put(st style, x, top float64, line string) {
	const baseline = 0.75
	s.use(st)
	s.pdf.Text(x, top+baseline*st.lineHeight(), line)
}

func (s *sheet) rule(c colour, thickness float64) {
	s.pdf.SetDrawColor(c.red, c.green, c.blue)
	s.pdf.SetLineWidth(thickness)
	s.pdf.Line(margin, s.y, margin+textWidth, s.y)
}

// printable spells by its number each letter that the font lacks, which would otherwise vanish.
func (s *sheet) printable(text string) string {
	var printed strings.Builder
	for _, r := range norm.NFC.String(text) {
		switch glyph, _ := s.glyphs.GlyphIndex(nil, r); {
		case r == '\n':
			printed.WriteRune(r)
		case r < ' ':
			printed.WriteByte(' ')
		case glyph == 0:
			s.lacksLetters = true
			fmt.Fprintf(&printed, "[%U]", r)
		default:
			printed.WriteRune(r)
		}
	}
	return printed.String()
}

func (s *sheet) lines(st style, text string, width float64) []string {
	s.use(st)
	return s.pdf.SplitText(s.printable(text), width)
}

func (s *sheet) paragraph(st style, text string) {
	for _, line := range s.lines(st, text, textWidth) {
		s.makeRoom(st.lineHeight())
		s.put(st, margin, s.y, line)
		s.y += st.lineHeight()
	}
	s.y += padding
}
