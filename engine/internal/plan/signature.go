package plan

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"nesso/engine/internal/crm"
)

// Turn numbers a piece of writing work. It is Espo's time in hundredths of a second, raised where need be to
// follow every turn seen before, so the turns of two data folders can be compared.
type Turn int64

const turnsPerSecond = 100

// TurnAfter gives the turn of work that starts at a time of Espo's.
func TurnAfter(last Turn, now time.Time) Turn { return max(last+1, Turn(now.Unix()*turnsPerSecond)) }

// Time is when the turn began, to the second.
func (t Turn) Time() time.Time { return time.Unix(int64(t)/turnsPerSecond, 0).UTC() }

// Signature ends the badge, and says whose write a record last had. Espo cannot tell, since every data folder
// and every integration calls as the same user.
type Signature struct {
	Integration, Folder string
	Turn                Turn
}

// String spells the signature as it is stored in Espo, so the spelling is permanent.
func (s Signature) String() string {
	return fmt.Sprintf(" (%s %s-%s)", s.Integration, s.Folder, strconv.FormatInt(int64(s.Turn), 36))
}

var spelledSignature = regexp.MustCompile(` \(([a-z0-9_-]+) ([0-9a-f]+)-([0-9a-z]{1,12})\)$`)

// SignatureOf gives the zero Signature for a record whose badge has none, as after a person's save.
func SignatureOf(entity *crm.Entity, rec crm.Record) Signature {
	parts := spelledSignature.FindStringSubmatch(rec.Text(entity.Own(crm.BadgeField)))
	if parts == nil {
		return Signature{}
	}
	turn, _ := strconv.ParseInt(parts[3], 36, 64) // twelve digits always fit
	return Signature{parts[1], parts[2], Turn(turn)}
}

// OtherFolder says whether another data folder signed for the same integration.
func (s Signature) OtherFolder(other Signature) bool {
	return other.Integration == s.Integration && other.Folder != s.Folder
}
