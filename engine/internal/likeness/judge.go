package likeness

import "slices"

// points is what each reason adds to the names' score. An e-mail address alone is just enough to ask.
var points = map[Reason]float64{
	SameVAT: 2, SameFiscalCode: 2, SameCode: 1, SameEmail: 0.55, SamePhone: 0.45, SameStreet: 0.2, SameCompany: 0.1, SameTown: 0.06,
	SharedEmail: -0.5, SharedPhone: -0.4, OtherFiscalCode: -0.5, OtherTown: -0.12, OtherStreet: -0.05, OtherCompany: -0.08,
	OtherEmail: -0.02, OtherPhone: -0.02,
}

// A verdict is a match in the making. Its lists are reused from one record to the next.
type verdict struct{ Match }

func (v *verdict) agree(r Reason) {
	v.For = append(v.For, r)
	v.Score += points[r]
}

func (v *verdict) object(r Reason) {
	v.Against = append(v.Against, r)
	v.Score += points[r]
}

// note records a detail that both sides have.
func (v *verdict) note(same bool, agrees, differs Reason) {
	if same {
		v.agree(agrees)
	} else {
		v.object(differs)
	}
}

func (v *verdict) has(reasons ...Reason) bool {
	return slices.ContainsFunc(reasons, func(r Reason) bool { return slices.Contains(v.For, r) || slices.Contains(v.Against, r) })
}

// judge compares a row with one record, and says whether they match.
func (x *Index) judge(v *verdict, row *subject, person bool, at int) bool {
	record := &x.records[at]
	if row.vat.differs(record.vat) {
		return false
	}
	v.Match = Match{Record: at, For: v.For[:0], Against: v.Against[:0]}
	v.names(&row.name, &record.name, person)
	named := len(v.For)
	v.codes(row, record)
	x.contacts(v, row, record)
	v.places(row, record)
	switch {
	case v.has(OtherFiscalCode) && !v.has(SameVAT), person && len(v.For) == named:
		return false
	case person && v.has(OtherName) && !v.has(SameEmail, SameFiscalCode, SameCode):
		// Colleagues and relatives share a phone, an address and a company.
		return false
	case v.has(SameName) && !v.has(OtherTown):
		// People retype phones and move down the road, so only another town can outweigh the very same name.
		v.Score = max(v.Score, threshold)
	}
	v.Sure = v.sure(person)
	return v.Score >= threshold
}

func (v *verdict) names(a, b *name, person bool) {
	const leastSimilar = 0.3
	score, same := compareNames(a, b, person)
	v.Score = score
	switch {
	case same:
		v.agree(SameName)
	case score >= leastSimilar:
		v.agree(SimilarName)
	case len(a.words) > 0 && len(b.words) > 0:
		v.object(OtherName)
	}
	if a.hasOtherForm(b) && len(v.For) > 0 {
		v.object(OtherLegalForm)
	}
}

func (v *verdict) codes(a, b *subject) {
	if a.code != "" && a.code == b.code {
		v.agree(SameCode)
	}
	// A company's fiscal code is mostly its VAT number, and people type either in either field.
	if a.vat.is(b.vat) || !a.fiscal.is(b.fiscal) && (a.vat.is(b.fiscal) || a.fiscal.is(b.vat)) {
		v.agree(SameVAT)
	}
	switch {
	case a.fiscal.is(b.fiscal):
		v.agree(SameFiscalCode)
	case a.fiscal.differs(b.fiscal) && isNumber(a.fiscal.number) == isNumber(b.fiscal.number):
		// A sole trader has both a personal code and a number, so only two of one kind disagree.
		v.object(OtherFiscalCode)
	}
}

func (x *Index) contacts(v *verdict, a, b *subject) {
	if len(a.emails) > 0 && len(b.emails) > 0 {
		same, own := x.inCommon(a.emails, b.emails, func(a, b string) bool { return a == b })
		if v.note(same, SameEmail, OtherEmail); same && !own {
			v.object(SharedEmail)
		}
	}
	if len(a.phones) > 0 && len(b.phones) > 0 {
		same, own := x.inCommon(a.phones, b.phones, samePhone)
		if v.note(same, SamePhone, OtherPhone); same && !own {
			v.object(SharedPhone)
		}
	}
}

// inCommon says whether the row has one of the record's contacts, and whether one such belongs to that name alone.
func (x *Index) inCommon(row, record []string, equal func(a, b string) bool) (same, own bool) {
	for _, held := range record {
		if slices.ContainsFunc(row, func(contact string) bool { return equal(contact, held) }) {
			same, own = true, own || !x.shared[held]
		}
	}
	return same, own
}

func (v *verdict) places(a, b *subject) {
	if len(a.town) > 0 && len(b.town) > 0 {
		v.note(within(a.town, b.town), SameTown, OtherTown)
	}
	if s, t := a.street, b.street; len(s.words) > 0 && len(t.words) > 0 {
		same := within(s.words, t.words) && (s.number == t.number || s.number == "" || t.number == "")
		// Every town has a Via Roma.
		if !same || !v.has(OtherTown) {
			v.note(same, SameStreet, OtherStreet)
		}
	}
	if a.company != "" && b.company != "" {
		v.note(a.company == b.company, SameCompany, OtherCompany)
	}
}

// sure asks for two things that agree. Sister companies share a surname, an address and a phone, and branches share
// a name, so without a tax code the names must be the same and the address must not differ.
func (v *verdict) sure(person bool) bool {
	contact := v.has(SameEmail) && !v.has(SharedEmail) || v.has(SamePhone) && !v.has(SharedPhone)
	switch {
	case v.has(OtherFiscalCode):
		return false
	case v.has(SameVAT, SameFiscalCode):
		// Colleagues may all carry their company's number.
		return v.has(SameName) || !person && v.has(SimilarName, SameCode)
	case !v.has(SameName) || v.has(OtherLegalForm, OtherTown, OtherStreet, OtherCompany):
		return false
	}
	return contact || v.has(SameCode) || !person && v.has(SameStreet) && v.has(SameTown)
}
