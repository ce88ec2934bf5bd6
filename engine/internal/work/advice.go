package work

import "nesso/engine/internal/mend"

// Adviser gives the job's messages their remedies.
func (j *Job) Adviser() mend.Adviser {
	conn, _ := j.Connection() // a dry run's need not be saved
	return mend.Adviser{
		Integration: j.Integration.Integration, Connection: conn.Connection, Entity: j.Reader.Entity,
		Title: func(id string) string {
			other, _ := j.Setup.Integration(id)
			other.ID = id
			return other.Title()
		},
	}
}
