package likeness

import "strings"

// legalForms gives the family of each legal form, written without spaces or dots. A form that only qualifies
// another, such as "unipersonale", has the family "-".
var legalForms, legalFormStarts = func() (map[string]string, map[string]bool) {
	forms, starts := map[string]string{}, map[string]bool{}
	for family, list := range map[string]string{
		"limited": `srl srls srlu surl srlcr societaaresponsabilitalimitata socaresponsabilitalimitata socarl societaarl
			gmbh mbh gesmbh gesellschaftmitbeschrankterhaftung ltd limited llc sarl sagl eurl sprl doo ltda lda kft sro spzoo`,
		"shares":      `spa sapa societaperazioni socperazioni aktiengesellschaft plc inc incorporated corp corporation`,
		"partnership": `snc societainnomecollettivo socinnomecollettivo innomecollettivo ohg llp gbr`,
		"silent":      `sas societainaccomanditasemplice socinaccomanditasemplice inaccomanditasemplice`,
		"simple":      `societasemplice socsemplice`,
		"cooperative": `coop cooperativa soccoop scoop societacoop societacooperativa soccooperativa coopsoc coopsociale
			cooperativasociale soccoopsoc soccoopsociale scrl scpl scarl scpa scsarl sccoop genossenschaft
			societaconsortile socconsortile soccons consortile sconsarl sconsrl`,
		"-": `arl aresponsabilitalimitata responsabilitalimitata aresplimitata perazioni semplificata unipersonale uninominale
			asociounico consociounico sociounico aunicosocio conunicosocio unicosocio onlus inliquidazione inliq
			diproduzioneelavoro societabenefit impresasociale cokg ecokg`,
	} {
		for form := range strings.FieldsSeq(list) {
			forms[form] = family
			for i := range len(form) {
				starts[form[:i+1]] = true
			}
		}
	}
	return forms, starts
}()

// closingForms are also initials that a company may be named by, so they are legal forms only at the end of a name.
var closingForms = map[string]string{
	"sc": "cooperative", "scs": "cooperative", "ss": "simple", "ag": "shares", "sa": "shares", "nv": "shares", "ab": "shares",
	"oy": "limited", "bv": "limited", "sl": "limited", "slu": "limited", "ug": "limited", "kg": "silent",
	"rl": "-", "ets": "-", "aps": "-", "odv": "-", "asd": "-", "stp": "-", "co": "-", "ec": "-", "eco": "-", "andco": "-",
}

// withoutLegalForm drops the legal forms, and gives the family of the first. What follows a form is an aside.
func withoutLegalForm(pieces []piece) (rest []piece, family string) {
	note := func(found string) {
		if found != "-" && (family == "" || found == "cooperative") {
			family = found
		}
	}
	rest = make([]piece, 0, len(pieces))
	after := false
	for i := 0; i < len(pieces); {
		if found, n := legalFormAt(pieces[i:]); n > 0 {
			note(found)
			i, after = i+n, len(rest) > 0
			continue
		}
		p := pieces[i]
		if stem, found := gluedForm(p.text); found != "" {
			p.text = stem
			note(found)
		}
		if after {
			p.aside, p.glued, after = true, false, false
		}
		rest = append(rest, p)
		i++
	}
	for {
		found, n := closingForm(rest)
		if n == 0 {
			break
		}
		note(found)
		rest = rest[:len(rest)-n]
	}
	if len(rest) == 0 {
		return pieces, ""
	}
	return rest, family
}

// legalFormAt finds the longest legal form that the pieces begin with, and says how many it takes.
func legalFormAt(pieces []piece) (family string, length int) {
	var joined strings.Builder
	for i, p := range pieces {
		if joined.WriteString(p.text); !legalFormStarts[joined.String()] {
			break
		}
		if found := legalForms[joined.String()]; found != "" {
			family, length = found, i+1
		}
	}
	return family, length
}

// gluedForm parts "Bianchisrl". No word ends in these letters, as "Caspa" does in another form's.
func gluedForm(text string) (stem, family string) {
	for _, form := range [...]string{"srl", "srls", "snc", "gmbh"} {
		if stem, ok := strings.CutSuffix(text, form); ok && stem != "" {
			return stem, legalForms[form]
		}
	}
	return text, ""
}

func closingForm(pieces []piece) (family string, length int) {
	const mostLetters = 3
	joined := ""
	for n := 1; n <= mostLetters && n < len(pieces); n++ {
		first := pieces[len(pieces)-n]
		joined = first.text + joined
		// "Eco" is a word, and "& Co." is not. In "B & C" the letter is half of the name.
		if joined == "eco" && n == 1 || joined == "ec" && len(pieces[len(pieces)-n-1].text) == 1 {
			continue
		}
		if found := closingForms[joined]; found != "" && !first.glued {
			family, length = found, n
		}
	}
	return family, length
}
