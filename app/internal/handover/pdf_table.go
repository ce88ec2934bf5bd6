package handover

import "slices"

func (s *sheet) table(header []string, rows [][]string) {
	widths := s.columnWidths(append([][]string{header}, rows...))
	head := func() { s.row(header, widths, slices.Repeat([]style{headerStyle}, len(widths)), grey, func() {}) }
	s.makeRoom(afterHeading)
	head()
	for _, cells := range rows {
		s.row(cells, widths, slices.Repeat([]style{cellStyle}, len(widths)), hairline, head)
	}
}

// columnWidths gives narrow columns all they need, and shares the rest evenly among the wide ones.
func (s *sheet) columnWidths(rows [][]string) []float64 {
	// Bold is the wider weight, and the slack keeps rounding from wrapping a cell that just fits.
	const slack = 0.5
	s.use(headerStyle)
	var wanted []float64
	for _, cells := range rows {
		for i, cell := range cells {
			if i == len(wanted) {
				wanted = append(wanted, 0)
			}
			wanted[i] = max(wanted[i], s.pdf.GetStringWidth(s.printable(cell))+gutter+slack)
		}
	}
	left, widest := textWidth, 0.0
	for i, width := range slices.Sorted(slices.Values(wanted)) {
		widest = min(width, left/float64(len(wanted)-i))
		left -= widest
	}
	for i := range wanted {
		wanted[i] = min(wanted[i], widest) + left/float64(len(wanted))
	}
	return wanted
}

// row keeps its cells on one page unless they are very long. onNewPage repeats a table's header.
func (s *sheet) row(cells []string, widths []float64, styles []style, below colour, onNewPage func()) {
	const linesKeptTogether = 12
	lines, tallest := make([][]string, len(cells)), 1
	for i, cell := range cells {
		lines[i] = s.lines(styles[i], cell, widths[i]-gutter)
		tallest = max(tallest, len(lines[i]))
	}
	height := cellStyle.lineHeight()
	if s.makeRoom(float64(min(tallest, linesKeptTogether))*height + 2*padding) {
		onNewPage()
	}
	s.y += padding
	for n := range tallest {
		if s.makeRoom(height) {
			onNewPage()
		}
		x := margin
		for i := range cells {
			if n < len(lines[i]) {
				s.put(styles[i], x, s.y, lines[i][n])
			}
			x += widths[i]
		}
		s.y += height
	}
	s.y += padding
	s.rule(below, 0.15)
}
