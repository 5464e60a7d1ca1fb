package verdict

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// statusClientClosed is a proxy's word for a request that it passed on and gave up.
const statusClientClosed = 499

// Request is one that the page made during a row, and what has become of it.
type Request struct {
	// Label is how it is shown, and Endpoint its method and path.
	Label, Endpoint, Method string
	// A Document loads a page. A Beacon's answer is read by nobody, and a message on a Socket has none.
	Document, Beacon, Socket bool
	// Background is set for what the page sends whatever is done in it.
	OwnSite, Background bool
	// Carries has a bit for each of the row's values that is in it.
	Carries uint64
	// Status is 0 until there is an answer, and NetError is set if there will be none.
	Status, Redirects int
	NetError          string
	// Answer is the body, if it could be read.
	Answer string

	step    int
	sending bool
}

func (r Request) writes() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}

func (r Request) answeredWell() bool {
	return r.Socket || r.Status > 0 && r.Status < http.StatusBadRequest
}

func (r Request) refusedByStatus() bool {
	return r.Status/100 == 4 && r.Status != http.StatusRequestTimeout && r.Status != statusClientClosed
}

// Refusal is the words in which an answer says no, as remote procedure calls do under HTTP 200.
func (r Request) Refusal() string {
	var answer map[string]any
	if json.Unmarshal([]byte(r.Answer), &answer) != nil {
		return ""
	}
	if answer["ok"] == true || answer["success"] == true {
		return ""
	}
	for _, name := range []string{"error", "errors"} {
		if words := firstWords(answer[name]); words != "" && !hasContent(answer["data"]) && !hasContent(answer["result"]) {
			return words
		}
	}
	if answer["ok"] == false || answer["success"] == false {
		return "no"
	}
	return ""
}

func hasContent(member any) bool {
	if object, isObject := member.(map[string]any); isObject {
		for _, inner := range object {
			if hasContent(inner) {
				return true
			}
		}
		return false
	}
	return member != nil && member != false
}

// firstWords finds the text in an error of any shape. A code such as "0" or "none" is no error.
func firstWords(member any) string {
	switch member := member.(type) {
	case bool:
		if member {
			return "error"
		}
	case string:
		if !slices.Contains([]string{"0", "ok", "none", "null", "false", "no", "success"}, strings.ToLower(member)) {
			return member
		}
	case []any:
		for _, item := range member {
			if words := firstWords(item); words != "" {
				return words
			}
		}
	case map[string]any:
		if member["code"] == 0.0 {
			return ""
		}
		if words := firstWords(member["message"]); words != "" {
			return words
		}
		for _, item := range member {
			if firstWords(item) != "" {
				return "error"
			}
		}
	}
	return ""
}

// Reason says how a request went wrong.
func (r Request) Reason() Reason {
	reason := Reason{Cause: RequestFailed, Step: r.step, Detail: r.Label, How: r.NetError}
	switch {
	case r.Status >= http.StatusBadRequest:
		reason.How = fmt.Sprint("HTTP ", r.Status)
	case r.Status == 0 && r.NetError == "":
		reason.Cause = Unanswered
	}
	return reason
}

// traffic is a row's requests, sorted by what they say of it.
type traffic struct {
	// These four could save the row. The site may have one that is broken.
	accepted, refused, broken, unanswered []Request
	// lost are other writes that went wrong. They count only where no request is seen to save the row.
	lost []Request
	// maySave is set if one of those, or a GET with the row's values, may have saved it.
	maySave               bool
	unauthorized, limited bool
}

// couldSave leaves out what fields ask while they are typed in, and what counters are told.
func couldSave(r Request, e Event) bool {
	switch {
	case !r.writes() || r.Beacon || strings.Contains(r.NetError, "BLOCKED_BY_CLIENT"):
		return false
	case e.Sending:
		return r.Carries != 0 || r.OwnSite && !r.Background && !r.Socket
	case e.Role == Enters:
		return r.Carries != 0 && (r.Status == http.StatusCreated || r.Method != http.MethodPost && !r.Socket)
	}
	return r.Carries != 0 && r.OwnSite
}

func sortRequests(events []Event, showsRefusal func(Request) bool) (t traffic) {
	var saves, others []Request
	for _, e := range events {
		for _, r := range e.Requests {
			if r.step, r.sending = e.Step, e.Sending; couldSave(r, e) {
				saves = append(saves, r)
				continue
			}
			if others = append(others, r); e.Sending {
				t.noteOther(r)
			}
		}
		if e.Role == Checks {
			break
		}
	}
	for i, r := range saves {
		switch {
		case r.answeredWell() && r.Refusal() == "" && !showsRefusal(r):
			t.accepted = append(t.accepted, r)
		case wasRepeatedWell(r, saves[i+1:]):
		case r.answeredWell() || r.refusedByStatus():
			t.refused = append(t.refused, r)
		case r.Status == 0 && r.NetError == "":
			t.unanswered = append(t.unanswered, r)
		default:
			t.broken = append(t.broken, r)
		}
	}
	for i, r := range others {
		if r.OwnSite && !wasRepeatedWell(r, others[i+1:]) {
			t.noteObstacle(r)
		}
	}
	for _, r := range t.refused {
		t.noteObstacle(r)
	}
	return t
}

func (t *traffic) noteObstacle(r Request) {
	t.unauthorized, t.limited = t.unauthorized || r.Status == http.StatusUnauthorized, t.limited || r.Status == http.StatusTooManyRequests
}

func (t *traffic) noteOther(r Request) {
	switch {
	case !r.writes():
		if r.Carries == 0 || !r.OwnSite {
			return
		}
		t.maySave = t.maySave || !r.refusedByStatus()
		if !r.answeredWell() && r.Status != http.StatusNotFound {
			t.lost = append(t.lost, r)
		}
	case r.Background && r.Carries == 0:
	case r.Socket || r.Carries != 0 && r.answeredWell():
		t.maySave = true
	case !r.answeredWell() && (r.Carries != 0 || !r.Beacon && !strings.Contains(r.NetError, "BLOCKED_BY_CLIENT")):
		t.lost = append(t.lost, r)
		t.maySave = t.maySave || !r.refusedByStatus()
	}
}

func wasRepeatedWell(r Request, later []Request) bool {
	return slices.ContainsFunc(later, func(again Request) bool {
		return again.Endpoint == r.Endpoint && again.Carries == r.Carries && again.answeredWell() && again.Refusal() == "" &&
			(r.Carries != 0 || r.Status == http.StatusUnauthorized)
	})
}

// mayHaveSavedDespiteRefusal is false of a request that only prepared the refused one, with a part of its values.
func (t *traffic) mayHaveSavedDespiteRefusal(accepted Request) bool {
	return !slices.ContainsFunc(t.refused, func(refused Request) bool {
		isPart := accepted.Carries&^refused.Carries == 0 && accepted.Carries != refused.Carries
		return isPart && (accepted.Carries == 0 || accepted.Endpoint == refused.Endpoint && accepted.step == refused.step)
	})
}

func (t *traffic) evidence() Evidence {
	switch {
	case slices.ContainsFunc(t.accepted, func(r Request) bool { return r.Carries != 0 && r.sending }):
		return ItsValues
	case slices.ContainsFunc(t.accepted, func(r Request) bool { return r.sending }):
		return AWrite
	}
	return WordsOnly
}
