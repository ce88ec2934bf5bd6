package espotest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
)

const uniqueLetters = 10

// Unique gives prefix followed by random lower-case letters. With a lower-case prefix it is a valid id.
func (c *CRM) Unique(prefix string) string {
	name := []byte(prefix)
	for range uniqueLetters {
		name = append(name, byte('a'+rand.N(26)))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unique[string(name)] = true
	return string(name)
}

// VAT gives a random Italian VAT number, with a right office code and check digit and no IT prefix.
func (*CRM) VAT() string {
	digits := fmt.Sprintf("%07d%03d", 1+rand.N(9_999_999), 1+rand.N(100))
	sum := 0
	for i, char := range digits {
		digit := int(char-'0') * (1 + i%2)
		sum += digit/10 + digit%10
	}
	return digits + strconv.Itoa((10-sum%10)%10)
}
