package app

import "nesso/engine/report"

// SwitchState is one of the four switches that start off, and what its position means.
type SwitchState struct {
	Name, Meaning report.Message
	On            bool
}

// SwitchesInWords gives the seal, the retry queue, the portal filter and write-back, in that order.
func SwitchesInWords(s report.Switches) []SwitchState {
	state := func(name report.Message, on bool, whenOn, whenOff report.Message) SwitchState {
		if on {
			return SwitchState{name, whenOn, true}
		}
		return SwitchState{name, whenOff, false}
	}
	sealed := report.Say("handover.switch.sealed")
	if s.NewSecrets == report.Keyring {
		sealed = report.Say("handover.switch.keyring")
	}
	// The seal can read as off while every secret is sealed: the service has the key, and this process may not.
	unsealed := report.Say("handover.switch.none_clear")
	if s.ClearSecrets > 0 {
		unsealed = report.Say("handover.switch.seal_off")
		sealed = report.Say("handover.switch.some_clear").Count(s.ClearSecrets).Because(sealed)
	}
	return []SwitchState{
		state(report.Say("handover.switch.seal"), s.Seal, sealed, unsealed),
		state(report.Say("handover.switch.retry"), s.RetryQueue, report.Say("handover.switch.retry_on"), report.Say("handover.switch.retry_off")),
		state(report.Say("handover.switch.portal"), s.PortalFilter, report.Say("handover.switch.portal_on"), report.Say("handover.switch.portal_off")),
		state(report.Say("handover.switch.write_back"), s.WriteBack, report.Say("handover.switch.write_back_on"), report.Say("handover.switch.write_back_off")),
	}
}
