package guard

import "testing"

func TestGarbledIsAMisreadingAndNeverARepairOrAnEdit(t *testing.T) {
	for _, pair := range [][2]string{
		{"Caffè", "CaffÃ¨"}, {"Libertà", "LibertÃ"}, {"FORLÌ", "FORLÃŒ"}, {"Müller", "MÃ¼ller"}, {"CaffÃ¨", "CaffÃƒÂ¨"},
		{"L’Aquila", "Lâ€™Aquila"}, {"Forlì", "Forl\uFFFD"}, {"Forlì", "Forl?"}, {"Caffè", "CaffŠ"}, {"Città", "Citt…"}, {"Łódź", "Å\u0081Ã³dÅº"},
		{"Caffè", "CaffÃƒÂ¨"}, {"Libertà Srl", "LibertÃƒÂ Srl"}, {"Forlì", "Forl??"}, {"Müller", "M\uFFFD\uFFFDller"},
	} {
		if good, bad := pair[0], pair[1]; !Garbles(good, bad) || Garbles(bad, good) {
			t.Errorf("%q to %q is garbled: %v; the repair: %v", good, bad, Garbles(good, bad), Garbles(bad, good))
		}
	}
	for _, pair := range [][2]string{
		{"Caffè", "Caffé"}, {"Caffè", "Caffe'"}, {"Caffè", "CAFFÈ"}, {"Müller", "Mueller"}, {"Forlì", "Forli"}, {"Constanţa", "Constanța"},
		{"Brown–Forman", "Brown—Forman"}, {"L’Oréal", "L'Oréal"}, {"Estée®", "Estée™"}, {"Nestlé", "Nestlé®"}, {"Café", "Café?"},
		{"São Tomé", "São\u00a0Tomé"}, {"Via Roma 1°", "Via Roma 1º"}, {"Via Roma 1º", "Via Roma 1°"}, {"Москва", "Казань"}, {"東京", "大阪"},
		{"Škoda", "Škoda…"}, {"Nestlé®", "Nestlé"}, {"Cefalù", "Cefalú"}, {"Peña", "Pena"}, {"O’Neil", "O´Neil"}, {"Acme®", "Acme©"},
	} {
		if Garbles(pair[0], pair[1]) || Garbles(pair[1], pair[0]) {
			t.Errorf("%q and %q differ by an edit", pair[0], pair[1])
		}
	}
}
