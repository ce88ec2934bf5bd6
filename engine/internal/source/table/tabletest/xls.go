package tabletest

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"
)

// XLS saves a workbook of Excel 97 to 2003.
func XLS(book Book) string { return Compound("Workbook", BIFF(book)) }

// little spells numbers of a fixed size, and slices of them, with the lowest byte first.
func little(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // every value here has a fixed size
	}
	return data
}

// Record is one record of an .xls workbook.
func Record(kind uint16, values ...any) []byte {
	body := little(values...)
	return little(kind, uint16(len(body)), body)
}

func wideText(text string) []byte {
	units := utf16.Encode([]rune(text))
	return little(uint16(len(units)), uint8(1), units)
}

func begin(kind uint16) []byte { return Record(0x0809, uint16(0x0600), kind, make([]byte, 12)) }

// BIFF gives the records of an .xls workbook, without their container.
func BIFF(book Book) string {
	var texts, formats numbering
	var sheets [][]byte
	formats.of("General")
	for _, sheet := range book.Sheets {
		sheets = append(sheets, book.xlsSheet(sheet, &texts, &formats))
	}
	start := slices.Concat(begin(0x0005), Record(0x0022, uint16(bit(book.Date1904))))
	for i, code := range formats.texts {
		id := uint16(firstOwnFormat + i)
		start = slices.Concat(start, Record(0x041E, id, wideText(code)), Record(0x00E0, uint16(0), id, make([]byte, 16)))
	}
	start = append(start, sharedTexts(texts.texts)...)
	globals := func(offset int) []byte {
		data := slices.Clone(start)
		for i, sheet := range book.Sheets {
			name := wideText(sheet.Name)
			data = append(data, Record(0x0085, uint32(offset), uint16(bit(sheet.Hidden)), name[0], name[2:])...)
			offset += len(sheets[i])
		}
		return append(data, Record(0x000A)...)
	}
	return string(slices.Concat(globals(len(globals(0))), slices.Concat(sheets...)))
}

// sharedTexts splits each text after its first character, as Excel does with the one that ends a full record.
func sharedTexts(texts []string) (data []byte) {
	kind, body := uint16(0x00FC), little(uint32(len(texts)), uint32(len(texts)))
	for _, text := range texts {
		whole := wideText(text)
		data = append(data, Record(kind, body, whole[:5])...)
		kind, body = 0x003C, nil
		if len(whole) > 5 {
			body = little(uint8(1), whole[5:])
		}
	}
	if len(body) > 0 {
		data = append(data, Record(kind, body)...)
	}
	return data
}

func (b Book) xlsSheet(sheet Sheet, texts, formats *numbering) []byte {
	data := begin(0x0010)
	var merges []byte
	for y, row := range sheet.Rows {
		for x, cell := range row {
			place := little(uint16(y), uint16(x), uint16(formats.of(cmp.Or(cell.Format, "General"))))
			if cell.Formula {
				data = append(data, b.xlsFormula(cell, place)...)
			} else {
				data = append(data, b.xlsCell(cell, place, texts)...)
			}
			if cell.Down+cell.Across > 0 {
				merges = append(merges, Record(0x00E5, []uint16{1, uint16(y), uint16(y + cell.Down), uint16(x), uint16(x + cell.Across)})...)
			}
		}
	}
	return slices.Concat(data, merges, Record(0x000A))
}

const notAvailable = uint8(42)

func (b Book) xlsCell(cell Cell, place []byte, texts *numbering) []byte {
	switch v := b.excelValue(cell).(type) {
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<29 {
			return Record(0x027E, place, int32(v)<<2|2)
		}
		return Record(0x0203, place, v)
	case bool:
		return Record(0x0205, place, v, false)
	case Error:
		return Record(0x0205, place, notAvailable, true)
	}
	if cell.Shown == "" {
		return Record(0x0201, place)
	}
	return Record(0x00FD, place, uint32(texts.of(cell.Shown)))
}

func (b Book) xlsFormula(cell Cell, place []byte) []byte {
	marked := func(kind, value uint8) []byte {
		return Record(0x0006, place, []uint8{kind, 0, value, 0, 0, 0, 0xFF, 0xFF}, make([]byte, 8))
	}
	switch v := b.excelValue(cell).(type) {
	case float64:
		return Record(0x0006, place, v, make([]byte, 8))
	case bool:
		return marked(1, uint8(bit(v)))
	case Error:
		return marked(2, notAvailable)
	}
	if cell.Shown == "" {
		return marked(3, 0)
	}
	return slices.Concat(marked(0, 0), Record(0x0207, wideText(cell.Shown)))
}

// Compound puts one stream of up to 400 MB in the container of Office 97 to 2003.
func Compound(name, stream string) string {
	const (
		sector, entries                   = 4096, 1024
		free, endOfChain, holdsAllocation = uint32(0xFFFFFFFF), uint32(0xFFFFFFFE), uint32(0xFFFFFFFD)
	)
	size := max(len(stream), sector) // a smaller one would have to be kept in small sectors
	sectors := (size + sector - 1) / sector
	tables := (sectors+1)/(entries-1) + 1
	// The stream comes first, then the directory, then the table that says which sector follows which.
	next, places := slices.Repeat([]uint32{free}, tables*entries), slices.Repeat([]uint32{free}, 109)
	for i := range sectors {
		next[i] = uint32(i + 1)
	}
	next[sectors-1], next[sectors] = endOfChain, endOfChain
	for i := range tables {
		next[sectors+1+i], places[i] = holdsAllocation, uint32(sectors+1+i)
	}
	padded := func(data []byte, size int) []byte { return append(data, make([]byte, size-len(data))...) }
	entry := func(name string, kind uint8, child, start uint32, size int) []byte {
		return little(padded(wideText(name)[3:], 64), uint16(2*len(name)+2), kind, true, free, free, child, make([]byte, 36), start, uint64(size))
	}
	header := little([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), make([]byte, 16), []uint16{0x3E, 4, 0xFFFE, 12, 6, 0, 0, 0},
		[]uint32{1, uint32(tables), uint32(sectors), 0, sector, endOfChain, 0, endOfChain, 0}, places)
	directory := slices.Concat(entry("Root Entry", 5, 1, endOfChain, 0), entry(name, 2, free, 0, size))
	return string(slices.Concat(padded(header, sector), padded([]byte(stream), sectors*sector), padded(directory, sector), little(next)))
}
