package unattended

import (
	"fmt"
	"testing"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestASuspectFileIsToldOnceAndASoundOneEndsTheTrouble(t *testing.T) {
	named := func(name string) string {
		list := "code;name\n"
		for i := range 12 {
			list += fmt.Sprintf("C%d;%s %d\n", i, name, i)
		}
		return list
	}
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", named("Alfa"))
		o.serve()
		o.pass(time.Minute)
		o.drop("erp", named("Beta"))
		o.pass(20 * time.Minute)
		o.serve()
		o.pass(20 * time.Minute)
		o.drop("erp", named("Alfa"))
		o.pass(time.Minute)
		o.wantStatuses("erp", report.OK, report.Suspect, report.OK)
		o.wantAlerts("erp: A run looks wrong, so nothing was written: “name” would be rewritten on 12 records. Open Nesso to accept it or set it aside.",
			"erp: The suspect run no longer waits.")
	})
}
