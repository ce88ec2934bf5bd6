package outbound_test

import (
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestTextStaysTextInATable(t *testing.T) {
	onEveryTable(t, func(o *office) {
		names := []string{`x'); DROP TABLE t; --`, `=SUM(A1)`, `C:\new "Città" ? $1 😀`, "00123"}
		o.in.Mapping[0].Field = "description"
		o.save()
		for _, name := range names {
			o.crm.Create("Account", values{"name": o.crm.Unique("N"), "description": name})
		}
		o.crm.Wait(oldEnough)
		o.run(report.OK, len(names))
		o.takes(names...)
	})
}

func TestATableGetsEachValueInItsColumnsType(t *testing.T) {
	onEveryTable(t, func(o *office) {
		o.exec(o.T, "DROP TABLE $t", "CREATE TABLE $t (zip VARCHAR(9), staff INTEGER, since DATE, active BOOLEAN, note VARCHAR(9), other INTEGER DEFAULT 7)")
		staff, since, active := o.crm.AddField("Account", "staff", values{"type": "int"}), o.crm.AddField("Account", "since", values{"type": "date"}),
			o.crm.AddField("Account", "active", values{"type": "bool"})
		o.in.Mapping = []rule.MappingRow{
			{Column: "ZIP", Field: "billingAddressPostalCode"}, {Column: "staff", Field: staff}, {Column: "since", Field: since},
			{Column: "active", Field: active}, {Column: "note", Field: "description"},
		}
		o.save()
		o.crm.Create("Account", values{"name": "A", "billingAddressPostalCode": "00100", staff: 1200, since: "2024-03-01", active: true})
		o.crm.Wait(oldEnough)
		o.run(report.OK, 1)
		same(o.T, "row", o.query(o.T, "SELECT zip FROM $t WHERE staff = 1200 AND since = '2024-03-01' AND active AND note IS NULL AND other = 7"), []string{"00100"})
	})
}

func TestAnEmptyValueIsAnEmptyTextWhereTheColumnTakesNoNull(t *testing.T) {
	onEveryTable(t, func(o *office) {
		o.exec(o.T, "DROP TABLE $t", "CREATE TABLE $t (company VARCHAR(9), town VARCHAR(9) NOT NULL, note VARCHAR(9))")
		o.in.Mapping = append(o.in.Mapping, rule.MappingRow{Column: "town", Field: "billingAddressCity"}, rule.MappingRow{Column: "note", Field: "description"})
		o.save()
		o.add("A")
		o.run(report.OK, 1)
		same(o.T, "row", o.query(o.T, "SELECT company FROM $t WHERE town = '' AND note IS NULL"), []string{"A"})
	})
}

func TestARowThatTheTableRefusesStopsTheRunThere(t *testing.T) {
	onEveryTable(t, func(o *office) {
		o.exec(o.T, "DROP TABLE $t", "CREATE TABLE $t (company VARCHAR(5) CHECK (LENGTH(company) <= 5))")
		o.add("Alfa", "Much too long", "Gamma")
		mentions(o.T, o.run(report.Failed, 1).Failure, "Much too long", "refused it")
		o.takes("Alfa")
		o.in.Mapping[0].Transform = "cut(1, 4)"
		o.save()
		o.recovers(false, "Much", "Gamm")
	})
}

func TestAPreviewForeseesAMissingColumnOrTable(t *testing.T) {
	onEveryTable(t, func(o *office) {
		o.add("A")
		o.in.Mapping[0].Column = "name"
		o.save()
		mentions(o.T, o.preview(report.Failed, 1).Failure, "“name”", "company")
		_, err := o.engine.TryTarget(o.Context(), o.conn, "")
		mentions(o.T, err, "“name”")
		missing := o.conn
		missing.Table = "nowhere"
		_, err = o.engine.TryTarget(o.Context(), missing, "")
		mentions(o.T, err, "nowhere")
	})
}

func TestATableWithNoTransactionsIsRefused(t *testing.T) {
	o := newOffice(t, tableERP(t, "mysql"))
	o.exec(t, "ALTER TABLE $t ENGINE=MyISAM")
	o.add("A")
	mentions(t, o.run(report.Failed, 0).Failure, "ENGINE=InnoDB")
	o.exec(t, "ALTER TABLE $t ENGINE=InnoDB")
	o.recovers(false, "A")
}

func TestWithNoReceiptsATableStillGetsItsRowsAndAKillAsks(t *testing.T) {
	o := newOffice(t, tableERP(t, "sqlite"))
	o.exec(t, "CREATE VIEW nesso_receipts AS SELECT '' AS token, 0 AS arrived WHERE 1 = 0")
	o.add("A")
	o.recovers(false, "A")
	o.add("B")
	o.kill("after publish")
	o.takes("B")
	o.run(report.Suspect, 0)
	o.takes()
}
