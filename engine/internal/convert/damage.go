package convert

import (
	"regexp"
	"strconv"
	"strings"

	"nesso/engine/report"
)

// The two ways in which a spreadsheet destroys a cell. errors.Is finds them in what a conversion gives, and
// such a cell never gives a value.
var (
	// ErrSheetError is for a cell such as #N/A.
	ErrSheetError = report.Say("convert.sheet_error")
	// ErrLostDigits is for a long number that was shortened to one such as 1,23457E+10.
	ErrLostDigits = report.Say("convert.spoiled")
)

// sheetErrors are listed one by one, a language to a line, since #SALE! has their form and is a fine text.
var sheetErrors = setOf(`
	#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A #N/A! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN!
	#PYTHON! #EXTERNAL! #TIMEOUT! #GETTING_DATA #ERROR! #ERROR #DELETED #TYPE!
	#NULLO! #VALORE! #RIF! #NOME? #N/D #N/DISP #ESPANSIONE! #CALCOLO! #CAMPO! #BLOCCATO! #CONNESSIONE! #CONNETTI!
	#OCCUPATO! #SCONOSCIUTO! #ESTRAZIONE_DATI_IN_CORSO #ERRORE! #ERRORE #ELIMINATO #TIPO!
	#WERT! #BEZUG! #ZAHL! #NV #ÜBERLAUF! #KALK! #FELD! #FEHLER! #FEHLER
	#NUL! #VALEUR! #NOM? #NOMBRE! #PROPAGATION! #EPARS! #CHAMP! #ERREUR! #ERREUR
	#¡NULO! #¡DIV/0! #¡VALOR! #¡REF! #¿NOMBRE? #¡NUM! #¡NÚM! #¡DESBORDAMIENTO! #¡CALC! #¡CAMPO!
	#NULO! #VALOR! #NÚM! #DESPEJAR! #TRANSPOSIÇÃO!
	#LEEG! #DEEL/0! #DELING.DOOR.0! #WAARDE! #VERW! #NAAM? #GETAL! #N/B #OVERLOOP!
	#ZERO! #DZIEL/0! #ARG! #ADR! #NAZWA? #LICZBA! #N/D!
	#SKÄRNING! #DIVISION/0! #VÄRDEFEL! #REFERENS! #NAMN? #OGILTIGT! #SAKNAS!
	#VÆRDI! #VERDI! #REFERENCE! #NAVN? #NUMMER! #I/T
	#TYHJÄ! #JAKO/0! #ARVO! #VIITTAUS! #NIMI? #LUKU! #PUUTTUU!
	#DĚLENÍ_NULOU! #HODNOTA! #ODKAZ! #NÁZEV? #ČÍSLO! #NENÍ_K_DISPOZICI
	#NULLA! #ZÉRÓOSZTÓ! #ÉRTÉK! #HIV! #NÉV? #SZÁM! #HIÁNYZIK
	#VREDN! #SKLIC! #IME? #ŠTEV! #N/V #DEL/0! #VRIJ! #DIJ/0! #BROJ!
	#BOŞ! #SAYI/0! #DEĞER! #BAŞV! #AD? #SAYI! #YOK
	#ΚΕΝΟ! #ΔΙΑΙΡ./0! #ΤΙΜΗ! #ΑΝΑΦ! #ΟΝΟΜΑ? #ΑΡΙΘ! #Δ/Υ
	#ПУСТО! #ДЕЛ/0! #ЗНАЧ! #ССЫЛКА! #ИМЯ? #ЧИСЛО! #Н/Д`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	libreOfficeError = regexp.MustCompile(`^Err(ore?)?:5\d\d$`)
	// 12E345 may well be a code, so an exponent counts only with a plus or after decimals.
	shortenedForm = regexp.MustCompile(`^[+-]?\d(?:[.,]\d+[eE]\+?|[eE]\+)\d{1,3}$`)
)

// SheetError says whether a text is what a spreadsheet shows in place of a value: an error in any of its
// languages, or the ##### of a value that does not fit its column.
func SheetError(text string) bool {
	const leastHashes = 4
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "#") {
		return strings.HasPrefix(text, "Err") && libreOfficeError.MatchString(text)
	}
	return sheetErrors[strings.ToUpper(text)] || len(text) >= leastHashes && strings.Trim(text, "#") == ""
}

// Spoiled says whether a spreadsheet has turned a long code into a number such as 1,23457E+10.
func Spoiled(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) >= len("1E+9") && !isLetter(text[0]) && strings.IndexByte(".,eE", text[1+signLength(text)]) >= 0 &&
		shortenedForm.MatchString(text)
}

func signLength(text string) int {
	if text[0] == '+' || text[0] == '-' {
		return 1
	}
	return 0
}

// spoiledText is Spoiled for a field of free text, where 1.5E3 may be meant: no spreadsheet shortens so small a number.
func spoiledText(text string) bool {
	const leastExponent = 7
	if !Spoiled(text) {
		return false
	}
	exponent, _ := strconv.Atoi(strings.TrimSpace(text[strings.IndexAny(text, "eE")+1:]))
	return exponent >= leastExponent
}
