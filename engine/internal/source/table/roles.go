package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nesso/engine/internal/source"
)

// longestLabel keeps a long text from being matched against the patterns below, in bytes.
const longestLabel = 120

// phrase compiles a pattern for a whole cell as asLabel gives it, with any marks around it.
func phrase(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`^[-*=_#(\[<> ]*(?:` + strings.Join(alternatives, "|") + `)[-*=_#)\]<>.:| ]*$`)
}

const (
	count    = `\d[\d.,]*`
	rowWords = `(?:rows?|records?|lines?|items?|entries|rig[ah]e?|registrazion[ei]|element[oi])(?:\((?:s|he|e|i)\))?`
	things   = `(?:` + rowWords + `|clienti|fornitori|articoli|contatti|aziende|anagrafiche|nominativi|customers|clients|suppliers|vendors|accounts|contacts|companies|products)`
	done     = `(?:affected|selected|returned|exported|printed|processed|fetched|found|listed|total|in set.*|in totale|totali|` +
		`(?:interessat|selezionat|esportat|stampat|elaborat|estratt|trovat|restituit|lett)[aeio](?:/[aeio])?)`
)

var (
	// reportLine matches what a query tool or a printed report adds to its list.
	reportLine = phrase(
		count+` `+things+`(?: `+done+`)?`, done+` `+count+` `+things, things+`(?: `+done+`)? ?[:=] *`+count,
		`(?:total[ei]?|tot\.?|n\.|n°|nr\.?|num\.?|numero|number|no\.|total number)(?: (?:di|dei|delle|of))? `+things+`(?: `+done+`)?[:= ]*`+count,
		`(?:`+rowWords+` )?(?:count|conteggio) ?[:=] *`+count,
		`(?:pagina|pag\.?|page) \d+(?: ?(?:di|of|/) ?\d+)?`,
		`fine (?:del |della |dell')?(?:stampa|elenco|lista|report|file|tabulato|dati|esportazione)`,
		`end of (?:the )?(?:report|list|file|data|export)`, `\*+ *(?:fine|end|eof) *\*+`,
		`(?:stampato|generato|esportato|estratto|elaborato|printed|generated|exported) (?:il|in data|on|at):? \d.*`,
		`(?:completion time|ora di completamento|elapsed|data (?:di )?stampa): *\d.*`,
	)
	// sureTotals matches labels that are seldom anything else, and likelyTotals those that may be a name or a code too.
	sureTotals = phrase(
		`(?:sub-? ?)?total[ei](?:[ :=].*)?`, `(?:sub-? ?|grand? )tot(?:al[es]?)?(?:[ :=.].*)?`, `totals(?:[ :=].*)?`,
		`(?:tot\.?|total|sum|somma)(?: .*)?[:=].*`, `tot\. *\pL.*`, `(?:total|tot) (?:`+things+`|for|of|per|general\pL*|amount|sales|(?:nor|sou)th|east|west)(?: .*)?`,
		`(?:somma|conteggio) (?:di|de\pL+|totale|generale|complessiva)(?: .*)?`, `(?:sum|count) of .*`, `sum total`, `.* totale`,
		`riporto`, `a riportare`, `(?:carried|brought) forward`,
	)
	likelyTotals = phrase(`total(?: .*)?`, `.* total`, `tot`, `somm[ae]`, `sum`, `summe`, `gesamt(?:summe)?`, `parziale`, `conteggio`, `count`)

	figure    = phrase(`(?:[€$£]|eur|euro)? *[-+]?\d[\d.,' ]*(?:[€$£%]|eur|euro|`+things+`)?`, ``)
	legalForm = regexp.MustCompile(`(?:^|[ ,])(?:s\.?r\.?l\.?s?|s\.?p\.?a|s\.?n\.?c|s\.?a\.?s|s\.?a|s\.?c\.?a\.?r\.?l|coop|onlus|ltd|limited|llc|plc|inc|corp|co|gmbh|ag|b\.?v|s\.?l|sarl|& ?c)\.?(?:$|[ ,])`)

	// labelStems are in every text that those patterns match, unless it has a digit. They spare most rows the patterns.
	labelStems = strings.Fields("tot sum somm gesamt parzial cont count riport forward fine end eof")

	// firstColumnName keeps the usual catch-all customers, such as WEB;Cliente web, from passing for a header.
	firstColumnName = regexp.MustCompile(`(?i)cod|id|key|chiave|num|n[or.°]|name|rag|denom|descr|client|custom|fornit|suppl|compan|account|te(st|x)[ot]|string|char|int|obbl|requ`)

	// headerWords make up the names of columns, and the types and units that a second header row gives them.
	headerWords = wordSet(`codice cod code id key chiave n nr no num numero number cliente customer client fornitore supplier vendor
		account conto azienda ditta società company contatto contact articolo item prodotto product ragione rag sociale soc denominazione
		nome cognome name first last surname business descrizione description indirizzo address via street città citta city comune
		località town provincia prov province regione region state cap zip postal postale postcode nazione paese stato country telefono
		tel phone telephone cellulare mobile fax email e mail pec sito web website partita p piva iva vat tax fiscale cf note notes
		data date prezzo price importo amount fatturato turnover revenue saldo balance sconto discount quantità quantity agente agent
		zona area categoria category tipo type status di del of
		testo text string stringa char varchar nvarchar int integer intero decimal numeric numerico alfanumerico
		obbligatorio facoltativo opzionale required optional mandatory eur euro kg`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// role says what a row is. It goes by the first cell that the row has of its own, where reports put their labels.
func (l *layout) role(rec *record) source.Role {
	first := rec.firstOwn()
	if first < 0 {
		if len(rec.uncomputed) > 0 || rec.filled() > 0 {
			return source.Record
		}
		return source.Filler // nothing but NULLs
	}
	text := strings.TrimSpace(rec.cells[first])
	switch {
	case looksLikeCode(text) && !strings.Contains(text, ":"):
		return source.Record
	case rec.isRuler() || slices.ContainsFunc(l.above, rec.repeats):
		return source.Filler
	case len(text) > longestLabel:
		return source.Record
	}
	if label := asLabel(text); hasDigit(label) || hasLabelStem(label) {
		if role := l.labelRole(rec, first, label); role != source.Record {
			return role
		}
	}
	if isColumnName(text) && firstColumnName.MatchString(text) {
		return headingRole(rec)
	}
	return source.Record
}

func asLabel(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// labelRole looks for a report's own line, or a label with little but sums beside it.
func (l *layout) labelRole(rec *record, first int, label string) source.Role {
	isReportLine, isSure := reportLine.MatchString(label), sureTotals.MatchString(label)
	if !isReportLine && !isSure && !likelyTotals.MatchString(label) || legalForm.MatchString(label) {
		return source.Record
	}
	var figures, words int
	for _, cell := range rec.cells[first+1:] {
		switch text := asLabel(cell); {
		case text == "":
		case len(text) > longestLabel || legalForm.MatchString(text):
			return source.Record
		case figure.MatchString(text) && !hasLeadingZero(text):
			figures++
		case text != label && !sureTotals.MatchString(text) && !reportLine.MatchString(text):
			words++
		}
	}
	amongCodes := first < len(l.holdsCodes) && l.holdsCodes[first]
	isSparse, isIdentity := rec.filled() < len(l.header), len(l.positions) > 0 && l.positions[0] == first
	switch {
	case isReportLine && words == 0 && (figures == 0 || isSparse || amongCodes):
		return source.Filler
	case amongCodes && (words == 0 || strings.ContainsAny(label, " :") || words == 1 && label != "tot" && label != "sum"):
		return source.Totals
	case isSure && (words == 0 || words == 1 && isSparse && isIdentity && figures > 0):
		return source.Totals
	case words == 0 && (figures > 0 && isSparse || !strings.Contains(label, " ") && (isIdentity || figures == 0)):
		return source.Totals
	}
	return source.Record
}

// hasLeadingZero is true of a phone or a VAT number, and of no sum.
func hasLeadingZero(text string) bool {
	return len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1]))
}

// headingRole looks for the names of the columns in other words, as in another language.
func headingRole(rec *record) source.Role {
	names := map[string]bool{}
	var named int
	for _, cell := range rec.cells {
		if startsWithDigit(cell) || strings.Contains(cell, "@") {
			return source.Record
		}
		if isColumnName(cell) {
			named, names[asLabel(cell)] = named+1, true
		}
	}
	switch filled := rec.filled(); {
	case len(names) > 2 && named == filled:
		return source.Filler
	case len(names) > 1 && 2*named > filled:
		return source.Heading
	}
	return source.Record
}

func isColumnName(text string) bool {
	if len(text) > longestLabel {
		return false
	}
	found := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if found = headerWords[word]; !found {
			break
		}
	}
	return found
}

// firstOwn is the place of the first filled cell that is not merged down from above, or -1.
func (r *record) firstOwn() int {
	for i, cell := range r.cells {
		if !isBlank(cell) && (i >= len(r.typed) || r.typed[i].Earlier != source.EarlierBlank) {
			return i
		}
	}
	return -1
}

// isRuler is true of a line drawn with dashes or the like.
func (r *record) isRuler() bool {
	const strokes, joints = "-=_*~–—─━═", "+|:;,.┼ \t"
	length := 0
	for _, cell := range r.cells {
		if strings.Trim(cell, strokes+joints) != "" {
			return false
		}
		length += len(strings.Trim(cell, joints))
	}
	return length > 1
}

func (r *record) repeats(cells []string) bool {
	other := record{cells: cells}
	return slices.Equal(r.cells[:r.reach()], cells[:other.reach()])
}

// columnsOfCodes says of each column whether most of its texts are codes, among which a word stands out.
func columnsOfCodes(rows []record, width int) []bool {
	holdsCodes := make([]bool, width)
	for column := range holdsCodes {
		codes, others := 0, 0
		for i := range rows {
			switch text := rows[i].cell(column); {
			case looksLikeCode(text):
				codes++
			case !isBlank(text) && !strings.Contains(strings.ToLower(text), "tot"):
				others++
			}
		}
		holdsCodes[column] = codes > 0 && codes >= others
	}
	return holdsCodes
}

// IsTotalsLabel is true of a cell such as Totale cliente, and not of a name such as Total Quartz.
func IsTotalsLabel(text string) bool {
	if len(text) > longestLabel {
		return false
	}
	label := strings.ToLower(strings.TrimSpace(text))
	return hasLabelStem(label) && (sureTotals.MatchString(asLabel(label)) || !strings.Contains(label, " ") && likelyTotals.MatchString(label))
}

func hasLabelStem(label string) bool {
	return slices.ContainsFunc(labelStems, func(stem string) bool { return strings.Contains(label, stem) })
}
