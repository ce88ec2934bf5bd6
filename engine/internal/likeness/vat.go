package likeness

// DifferentVAT says whether two VAT numbers, as typed, belong to two companies.
func DifferentVAT(a, b string) bool { return readTaxCode(a).differs(readTaxCode(b)) }
