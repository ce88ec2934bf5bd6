package unattended

import (
	"testing"
	"time"

	"nesso/engine/rule"
)

func TestTheMorningMailLeavesOnceADayAlsoAfterASleepOrARestart(t *testing.T) {
	inOffice(t, "2026-06-01 06:55", func(_ *testing.T, o *office) {
		o.setUpMail()
		o.set("morning_mail", "7")
		o.add("erp", rule.Folder, rule.OnArrival, func(in *rule.Integration) {
			in.Name = "Clienti"
			in.Mapping = append(in.Mapping, rule.MappingRow{Column: "city", Field: "billingAddressCity"})
		})
		o.drop("erp", "code;name;city\nC1;Alfa;Udine\nC2;Beta;Udine\n")
		o.serve()
		o.pass(5 * time.Minute)
		o.same("mails before seven", 0, len(o.newMails()))
		o.pass(2 * time.Minute)
		o.serve()
		o.pass(2 * time.Minute)
		o.same("mails", []string{`Nesso this morning: nothing waits for you
What Nesso did from 2026-05-31 07:01 to 2026-06-01 07:01.

Clienti
- Arrived: 2 rows in 1 run, at 2026-06-01 06:55
- Changed: 2 new
- Waits: nothing`}, o.newMails())

		// The file came while the laptop slept, so its run belongs in the mail.
		o.lidClosed(50 * time.Hour)
		o.drop("erp", "code;name;city\nC1;Alfa;\nC2;;Udine\n")
		o.pass(5 * time.Minute)
		mails := o.newMails()
		o.same("an alert and the morning mail", 2, len(mails))
		o.same("mail", `Nesso this morning: have a look at Clienti
What Nesso did from 2026-06-01 07:01 to 2026-06-03 09:05.

Clienti
- Arrived: 2 rows in 1 run, at 2026-06-03 09:04
- Changed: 1 changed; 1 field cleared
- Waits: 1 row is rejected. Open Nesso to see what to correct.`, mails[1])
	})
}
