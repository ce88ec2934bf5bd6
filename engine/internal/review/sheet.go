package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/engine/safecsv"
)

// pairColumn says which row and record a line of the sheet is about. A spreadsheet respells codes and ids that
// look like numbers, and leaves this text alone.
const pairColumn = "nesso_pair"

// ErrBadTicks means that some lines of a sheet are mistyped or contradict each other.
var ErrBadTicks = report.Say("link.sheet.refused")

var (
	tickColumn = report.Say("link.sheet.same")
	yesTicks   = []string{"x", "y", "yes", "s", "si", "sì", "sí", "si'", "ok", "1", "true", "vero", "same", "uguale", "✓", "✔", "☑"}
	noTicks    = []string{"n", "no", "0", "false", "falso", "different", "diverso", "diversa"}
)

// WriteSheet writes a line for each row and record that may be one, with an empty cell to tick.
// label gives a field's name as people know it.
func WriteSheet(w io.Writer, j *work.Job, alikes []report.LookAlike, label func(field string) string) error {
	words := report.Wording{Language: j.Options.Language, Field: label}
	separator := ","
	if words.Language == report.Italian {
		separator = ";"
	}
	fields := filledFields(alikes)
	header := []string{words.Say(tickColumn), words.Say(report.Say("link.sheet.code")), words.Say(report.Say("link.sheet.why"))}
	for _, field := range fields {
		header = append(header, words.Say(report.Say("link.sheet.row").With("field", field)), words.Say(report.Say("link.sheet.record").With("field", field)))
	}
	out := safecsv.NewWriter(w, separator, "\r\n")
	out.Write(append(header, words.Say(report.Say("link.sheet.address")), pairColumn)...)
	for _, alike := range alikes {
		for _, candidate := range alike.Candidates {
			why := words.Why(candidate.Record)
			if candidate.Sure {
				why = words.Say(report.Say("link.sheet.sure").With("why", why))
			}
			cells := []string{"", table.KeepSpelling(alike.Key), why}
			for _, field := range fields {
				side := candidate.Side(field)
				cells = append(cells, table.KeepSpelling(side.Row), table.KeepSpelling(side.Record))
			}
			address := j.Setup.Espo.Shown().RecordURL(j.Integration.Entity, candidate.ID)
			out.Write(append(cells, address, j.Integration.ID+":"+alike.Key+":"+candidate.ID)...)
		}
	}
	return out.Flush()
}

// filledFields names the fields that have a value on either side of some pair, in the order of the pairs' values.
func filledFields(alikes []report.LookAlike) (fields []string) {
	filled := map[string]bool{}
	for _, alike := range alikes {
		for _, candidate := range alike.Candidates {
			for _, side := range candidate.Values {
				if !slices.Contains(fields, side.Field) {
					fields = append(fields, side.Field)
				}
				filled[side.Field] = filled[side.Field] || side.Row != "" || side.Record != ""
			}
		}
	}
	return slices.DeleteFunc(fields, func(field string) bool { return !filled[field] })
}

// Tick is a line of the sheet that a person has answered.
type Tick struct {
	report.Pair
	Line int
	Same bool
}

// ReadSheet gives the ticks of a sheet, in whichever language it was written. If any is mistyped or contradicts
// another, the error names them and none is given.
func ReadSheet(ctx context.Context, j *work.Job, content []byte) ([]Tick, error) {
	var first error
	for _, lang := range []report.Language{j.Options.Language, report.English, report.Italian} {
		rows, err := sheetRows(ctx, content, tickColumn.In(lang))
		if err == nil {
			return ticksOf(j.Integration.ID, rows)
		}
		first = cmp.Or(first, err)
	}
	fault, isFault := errors.AsType[source.Fault](first)
	switch {
	case !isFault:
		return nil, first
	case errors.Is(fault.Message, report.MissingColumn):
		return nil, report.Say("link.sheet.no_columns").With("column", tickColumn.In(j.Options.Language)).With("other", pairColumn)
	}
	return nil, report.Say("link.sheet.unreadable").Because(fault.Message)
}

func sheetRows(ctx context.Context, content []byte, ticks string) (rows []source.Row, err error) {
	// Excel's plain "CSV" is windows-1252, and a sheet has no connection on which to say so. Nothing can be
	// garbled by it: a code that is misread matches no row, and no cell is written.
	var saved rule.Connection
	if !utf8.Valid(content) {
		saved.Encoding = "windows-1252"
	}
	reader := table.NewReader(bytes.NewReader(content), int64(len(content)), saved, []string{pairColumn, ticks})
	for row, err := range reader.Rows(ctx) {
		if err != nil {
			return nil, err
		}
		row.Cells, row.All = slices.Clone(row.Cells), slices.Clone(row.All)
		rows = append(rows, row)
	}
	return rows, nil
}

func ticksOf(integration string, rows []source.Row) (ticks []Tick, err error) {
	var faults []report.Message
	fault := func(row source.Row, why report.Message) { faults = append(faults, why.Num("line", row.Line)) }
	answered, byKey, byRecord := map[report.Pair]Tick{}, map[string]Tick{}, map[string]Tick{}
	for _, row := range rows {
		written := strings.TrimSpace(convert.Visible(row.Cells[1].Text))
		answer := norm.NFC.String(strings.ToLower(written))
		owner, pair, isPair := parsePair(row.Cells[0].Text)
		tick := Tick{pair, row.Line, slices.Contains(yesTicks, answer)}
		isAnswer := tick.Same || slices.Contains(noTicks, answer)
		before, repeated := answered[pair]
		switch {
		case written == "" && row.Flaw == nil, !isPair && !isAnswer && !slices.ContainsFunc(row.All, isPairText):
			// The line is not ticked, or is a note that someone added.
		case row.Flaw != nil:
			fault(row, report.Say("link.sheet.damaged").Because(*row.Flaw))
		case !isPair || namesAnotherRecord(row.All, pair.RecordID):
			fault(row, report.Say("link.sheet.edited").With("column", pairColumn))
		case owner != integration:
			return nil, report.Say("link.sheet.other_integration").With("other", owner)
		case !isAnswer:
			fault(row, report.Say("link.sheet.mistyped").With("value", written))
		case repeated && before.Same != tick.Same:
			fault(row, report.Say("link.sheet.yes_and_no").Num("other", before.Line).With("key", pair.Key))
		case repeated:
		case tick.Same && byKey[pair.Key].Same:
			fault(row, report.Say("link.sheet.two_records").Num("other", byKey[pair.Key].Line).With("key", pair.Key))
		case tick.Same && byRecord[pair.RecordID].Same:
			fault(row, report.Say("link.sheet.two_rows").Num("other", byRecord[pair.RecordID].Line))
		default:
			if answered[pair], ticks = tick, append(ticks, tick); tick.Same {
				byKey[pair.Key], byRecord[pair.RecordID] = tick, tick
			}
		}
	}
	if len(faults) > 0 {
		return nil, refusal(faults)
	}
	return ticks, nil
}

func refusal(faults []report.Message) report.Message {
	const mostTold = 10
	refused := ErrBadTicks.Count(len(faults))
	for _, fault := range faults[:min(len(faults), mostTold)] {
		refused = refused.And(fault)
	}
	return refused
}

// parsePair reads integration:code:record. Only the code may hold a colon.
func parsePair(text string) (integration string, pair report.Pair, ok bool) {
	integration, rest, _ := strings.Cut(safecsv.Unguard(strings.TrimSpace(text)), ":")
	at := strings.LastIndex(rest, ":")
	if at <= 0 || at == len(rest)-1 || strings.Contains(integration, " ") {
		return "", pair, false
	}
	return integration, report.Pair{Key: rest[:at], RecordID: rest[at+1:]}, true
}

func isPairText(text string) bool {
	_, _, ok := parsePair(text)
	return ok
}

// namesAnotherRecord is true when someone has pasted another record's address on the line, or has sorted only
// some of the columns.
func namesAnotherRecord(cells []string, id string) bool {
	isAddress := func(cell string) bool { return strings.Contains(cell, "/#") && strings.Contains(cell, "/view/") }
	isOwn := func(cell string) bool { return strings.HasSuffix(strings.TrimSpace(cell), "/view/"+id) }
	return slices.ContainsFunc(cells, isAddress) && !slices.ContainsFunc(cells, isOwn)
}

// Answers checks ticks against the look-alikes as they are now. A row is different only once each of its records
// has a no. left tells of the ticks that cannot be followed; those that were followed before are passed over.
func Answers(ctx context.Context, j *work.Job, ticks []Tick, alikes []report.LookAlike) (answers report.Answers, left []report.Message, err error) {
	open, said := map[string]report.LookAlike{}, map[report.Pair]bool{}
	for _, alike := range alikes {
		open[alike.Key] = alike
	}
	var keys []string
	settled := map[string]bool{}
	for _, tick := range ticks {
		keys, said[tick.Pair] = append(keys, tick.Key), true
		settled[tick.Key] = settled[tick.Key] || tick.Same
	}
	recordOf, err := recordsOf(ctx, j, keys)
	if err != nil {
		return answers, nil, err
	}
	taken := map[string]bool{}
	for _, tick := range ticks {
		taken[tick.RecordID] = taken[tick.RecordID] || tick.Same
	}
	for _, tick := range ticks {
		alike, waits := open[tick.Key]
		leave := func(why report.Message) { left = append(left, why.Num("line", tick.Line).With("key", tick.Key)) }
		unanswered := func(c report.Candidate) bool {
			return !said[report.Pair{Key: tick.Key, RecordID: c.ID}] && !taken[c.ID]
		}
		switch _, offered := alike.Candidate(tick.RecordID); {
		case tick.Same && offered:
			answers.Same = append(answers.Same, tick.Pair)
		case tick.Same && recordOf[tick.Key] == tick.RecordID:
		case tick.Same && recordOf[tick.Key] != "":
			leave(report.Say("link.sheet.has_record"))
		case tick.Same:
			leave(report.Say("link.sheet.stale"))
		case settled[tick.Key]:
		case recordOf[tick.Key] == tick.RecordID:
			leave(report.Say("link.sheet.linked_already"))
		case !waits:
		case slices.ContainsFunc(alike.Candidates, unanswered):
			leave(report.Say("link.sheet.more_records"))
		case !alike.CanCreate:
			leave(report.Say("link.sheet.cannot_create").With("field", alike.Field))
		default:
			answers.Different = append(answers.Different, tick.Key)
		}
		settled[tick.Key] = true
	}
	return answers, left, nil
}

// recordsOf gives the id of each key's record. Espo is asked about the links that were cut short, since the memory
// learns of those only with the next write.
func recordsOf(ctx context.Context, j *work.Job, keys []string) (map[string]string, error) {
	memories, err := j.Store.Memories(ctx, j.Scope.ID, keys)
	if err != nil {
		return nil, err
	}
	ids := make(map[string]string, len(memories))
	for key, memory := range memories {
		ids[key] = memory.RecordID
	}
	intents, err := j.Store.Intents(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	var cutShort []string
	for _, intent := range intents {
		if intent.Action == report.Link {
			cutShort = append(cutShort, intent.Identity)
		}
	}
	if len(cutShort) == 0 {
		return ids, nil
	}
	if err := j.Connect(ctx); err != nil {
		return nil, err
	}
	holders, err := j.Reader.ByKey(ctx, cutShort, plan.Attributes(j.Reader.Entity))
	for key, records := range holders {
		if len(records) == 1 {
			ids[key] = records[0].ID()
		}
	}
	return ids, err
}
