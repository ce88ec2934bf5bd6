package espo

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"nesso/engine/report"
)

// complaint is what an error's answer says, in its header and its body.
type complaint struct {
	reason string
	// text is a sentence of the customer's own API script.
	text string
	// label and the rest come from messageTranslation.
	label, field, rule, target string
	// foreign is true for a page that some other server wrote.
	foreign bool
	// scripted is true for a JSON body, which Espo itself never gives with a missing right or the lock-out.
	scripted bool
}

// ErrLocked is the refusal of a locked record. Its Error has a label, not a name, in Field.
var ErrLocked = report.Say("espo.refused_locked")

var linkInReason = regexp.MustCompile(`link: (\w+)`)

func (c *Client) readComplaint(got answer) complaint {
	var body struct {
		Message            string
		MessageTranslation struct {
			Label string
			Data  struct{ Field, Type, ForeignEntityType string }
		}
	}
	// The body may be empty, a list of duplicates or a page, and then says nothing.
	_ = json.Unmarshal(got.body, &body)
	reason, data := got.header.Get("X-Status-Reason"), body.MessageTranslation.Data
	said := complaint{
		reason: c.quotable(reason), text: c.quotable(body.Message),
		label: body.MessageTranslation.Label, field: data.Field, rule: data.Type, target: data.ForeignEntityType,
		foreign: reason == "" && len(got.body) > 0 && !json.Valid(got.body),
	}
	if said.scripted = json.Valid(got.body); said.text == "" {
		said.text = c.quotable(lenient[string](got.body))
	}
	if link := linkInReason.FindStringSubmatch(reason); link != nil && said.field == "" {
		said.field = link[1]
	}
	return said
}

// explain fills e for a 4xx that came from Espo itself.
func (s complaint) explain(e *Error, req request) {
	if message, ok := s.refusal(e.Status); ok && req.record {
		e.Kind, e.Field, e.Message = Refused, s.field, message
		return
	}
	switch {
	case e.Status == http.StatusConflict && s.reason == "modified":
		e.Kind, e.Message = Modified, report.Say("espo.modified")
	case e.Status == http.StatusNotFound && strings.HasPrefix(s.reason, "Controller"):
		e.Kind, e.Message = Forbidden, report.Say("espo.no_entity").With("entity", req.entity())
	case e.Status == http.StatusNotFound && s.text == "":
		e.Kind, e.Message = NotFound, report.Say("espo.not_found")
	case e.Status == http.StatusForbidden && s.reason == "":
		e.Kind, e.Message = Forbidden, report.Say("espo.locked_out")
	case e.Status == http.StatusForbidden:
		e.Kind, e.Message = Forbidden, report.Say("espo.no_right").With("entity", req.entity()).With("reason", s.reason)
	default:
		reason := cmp.Or(s.text, s.reason, http.StatusText(e.Status))
		e.Kind, e.Message = Internal, report.Say("espo.bad_request").With("reason", reason).Num("status", e.Status)
	}
}

// refusal gives the sentence for a write that failed by the row's own fault.
func (s complaint) refusal(status int) (report.Message, bool) {
	conflict := status == http.StatusConflict
	switch {
	case status != http.StatusBadRequest && status != http.StatusForbidden && !conflict:
		return report.Message{}, false
	case s.label == "validationFailure":
		return invalid(s.field, s.rule), true
	case strings.HasPrefix(s.label, "cannotRelate"):
		return report.Say("espo.refused_link").With("entity", cmp.Or(s.target, s.field)), true
	case s.label == "cannotModifyLockedRecord", s.reason == "cannotModifyLockedRecord":
		return ErrLocked, true
	case s.text != "":
		return report.Say("espo.refused_because").With("reason", s.text), true
	case strings.HasPrefix(s.reason, "Assignment failure"):
		return report.Say("espo.refused_assignment"), true
	case conflict && s.reason == "duplicate":
		return report.Say("espo.refused_duplicate"), true
	case status == http.StatusForbidden && !s.scripted, conflict && s.reason == "modified":
		return report.Message{}, false
	case s.reason != "":
		return report.Say("espo.refused_because").With("reason", s.reason), true
	}
	return report.Say("espo.refused"), true
}

// invalid is the sentence for one of Espo's validation rules.
func invalid(field, rule string) report.Message {
	message := report.Say("espo.refused_value")
	switch rule {
	case "required":
		message = report.Say("espo.refused_required")
	case "maxLength":
		message = report.Say("espo.refused_length")
	case "pattern":
		message = report.Say("espo.refused_pattern")
	}
	return message.With("field", field)
}
