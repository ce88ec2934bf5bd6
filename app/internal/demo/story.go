package demo

import (
	"slices"
)

// The customers to whom something happens, by number. The first and the last arrive on night two.
const (
	newcomer  = 1
	disputed  = 7  // loses its city, and gets a note other than the salesperson's
	annotated = 9  // has a salesperson's note, and none in the ERP
	untouched = 14 // stays as it was
	moved     = 23 // gets another street, which a person corrects before the undo
	dropped   = 33 // leaves the list
	twin      = customerCount + 2
)

// What people type. It is the company's data, so it is Italian in either language.
const (
	disputedNote  = "Richiamare lunedì per il rinnovo del contratto"
	annotatedNote = "Visita fissata in fiera, portare il campionario"
	erpNote       = "Paga in ritardo"
	typedName     = "Vetrerie Lagunari"
	typedStreet   = "Via dei Cantieri 4, ingresso B"
)

// Where the customer that moves goes.
const newStreet, newNumber = "Via dei Cantieri", "4"

// story is Gruppo Meridia's customers, night by night.
type story struct {
	teams []string
	// cast holds every customer as the ERP first lists it, by number.
	cast map[int]customer
}

func newStory() (*story, error) {
	i, err := newInventor()
	if err != nil {
		return nil, err
	}
	s := &story{teams: i.teams(), cast: map[int]customer{}}
	named := func(number int, name, sector, townName, note string) {
		home := i.Towns[slices.IndexFunc(i.Towns, func(t town) bool { return t.Name == townName })]
		c := i.customer(number, name, "Srl", sector, home)
		c.note = note
		s.cast[number] = c
	}
	named(newcomer, "Nord Est", "TRA", "Trieste", "Nuovo cliente, primo ordine a marzo")
	named(disputed, "Alba Imballaggi", "COM", "Udine", "")
	named(annotated, "Molino Trerive", "ALI", "Treviso", "")
	named(twin, "Lagunari Vetro e Cristallo", "MEC", "Padova", "")
	for number := newcomer; number <= twin; number++ {
		if _, cast := s.cast[number]; !cast {
			s.cast[number] = i.anyCustomer(number)
		}
	}
	return s, nil
}

func (s *story) nightOne() []customer {
	var list []customer
	for number := newcomer + 1; number < twin; number++ {
		list = append(list, s.cast[number])
	}
	return list
}

func (s *story) nightTwo() []customer {
	var list []customer
	for number := newcomer; number <= twin; number++ {
		c := s.cast[number]
		switch number {
		case dropped:
			continue
		case disputed:
			c.address.town.Name, c.note = "", erpNote
		case moved:
			c.address.street, c.address.number = newStreet, newNumber
		}
		list = append(list, c)
	}
	return list
}
