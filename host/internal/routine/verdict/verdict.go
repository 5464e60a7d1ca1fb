// Package verdict decides what became of a row, from its events alone. Success needs evidence, so does failure,
// and all else is unknown.
package verdict

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
)

// Outcome is what a row has come to.
type Outcome string

// The outcomes of a row that was run.
const (
	// Done rows met their check, and nothing spoke against it.
	Done Outcome = "done"
	// Failed rows cannot be on the site.
	Failed Outcome = "failed"
	// Unknown rows may be.
	Unknown Outcome = "unknown"
)

// Role is what a step is for.
type Role int

// The roles.
const (
	Looks Role = iota
	// Enters puts values into a form, and does not send it.
	Enters
	Acts
	Checks
)

// Event is what happened from the beginning of one step to that of the next.
type Event struct {
	// Step counts from 1.
	Step int
	Role Role
	// Sending is set from the step that sends the row on, and Input if the step's input reached the page.
	Sending, Input bool
	Requests       []Request
	// Errors are those that the page showed, however briefly.
	Errors []string
	// Lines are the texts with the check's words that the page showed anew.
	Lines []string
	// Met is set if a check that has no words is met. Reason says what a check still lacks.
	Met bool
	// Reason is why the row went no further. It has no Cause if it did.
	Reason Reason
	// SignIn is set if the page then asked for a password, and Blind if it could no longer be watched.
	SignIn, Blind bool
}

// Known is what is known before the row runs.
type Known struct {
	// HasCheck is false of a routine that only reads.
	HasCheck bool
	// Words are the check's, and Values the row's.
	Words  string
	Values []string
	// Confirmation is the example's, as WithoutValues gives it.
	Confirmation string
	NotErrors    []string
	// Evidence is that of the latest row that was done.
	Evidence Evidence
}

// Evidence is how a row that was done could be seen to go to the site.
type Evidence int

// The kinds of evidence, the weakest first.
const (
	// Unproven says that no row is done yet.
	Unproven Evidence = iota
	WordsOnly
	AWrite
	ItsValues
)

// Patience is how long a verdict may still change.
type Patience int

// The lengths of patience.
const (
	Settled Patience = iota
	// Moment lets a page say why, send after all, or try again.
	Moment
	// Grace lets a page send what it has confirmed already.
	Grace
	// Full is the check's own time.
	Full
)

// Obstacle is what the next row would meet too.
type Obstacle string

// The obstacles that a verdict can find.
const (
	SignIn    Obstacle = "signIn"
	RateLimit Obstacle = "rateLimit"
)

// Verdict is how a row stands if nothing more happens.
type Verdict struct {
	Outcome Outcome
	// Reason is why the row is not done. In one that is, it tells of a later step that failed.
	Reason Reason
	// Said is the page's words on the row.
	Said     string
	Obstacle Obstacle
	Patience Patience
	Evidence Evidence
	// Entered is set if any input reached the page, and Sent if that of the sending step did.
	Entered, Sent bool
	// Refused is set if the page or the site turned the row down.
	Refused bool
	// InParts is set if an earlier step has plainly saved a part of the row.
	InParts bool
}

// facts is the events, summed up.
type facts struct {
	Known
	traffic
	entered, sent, met, signIn, blind bool
	// errors count against the row. remarks came while it was being typed, or only promise.
	errors, remarks []string
	line            string
	reason          Reason
	// late is the failure of a step after the check.
	late Reason
}

// Of gives the verdict on a row's events.
func Of(events []Event, known Known) Verdict {
	f := gather(events, known)
	v := Verdict{Entered: f.entered, Sent: f.sent, Obstacle: f.obstacle(), Evidence: f.evidence(), Said: f.said()}
	v.Outcome, v.Reason, v.Patience = f.judge()
	v.Refused = v.Outcome == Failed && (len(f.errors) > 0 || len(f.refused) > 0)
	v.InParts = slices.ContainsFunc(f.accepted, func(r Request) bool {
		return !r.sending && (r.Document || r.Status == http.StatusCreated || r.Method != http.MethodPost)
	})
	if v.Outcome == Done && v.Obstacle == SignIn {
		v.Obstacle = ""
	}
	if f.blind {
		v.Patience = Settled
	}
	return v
}

func gather(events []Event, known Known) *facts {
	f := &facts{Known: known}
	valuesIn, checked := false, false
	for _, e := range events {
		if checked {
			f.late = cmp.Or(f.late, e.Reason)
			continue
		}
		changes := e.Input && (e.Role == Enters || e.Role == Acts)
		f.entered, f.sent = f.entered || changes, f.sent || changes && e.Sending
		f.signIn, f.blind, f.met = f.signIn || e.SignIn, f.blind || e.Blind, f.met || e.Met
		f.reason, checked = cmp.Or(f.reason, e.Reason), e.Role == Checks
		for _, text := range e.Errors {
			switch {
			case f.forgives(text):
			case e.Sending || e.Role == Acts && valuesIn:
				f.errors = append(f.errors, text)
			case e.Role == Enters:
				f.remarks = append(f.remarks, text)
			}
		}
		valuesIn = valuesIn || e.Role == Enters && e.Input
		for _, line := range e.Lines {
			f.read(line)
		}
	}
	if f.met = f.met && checked; f.met && f.reason.Cause == CheckNotMet {
		f.reason = Reason{}
	}
	f.traffic = sortRequests(events, f.showsRefusalOf)
	return f
}

func (f *facts) forgives(text string) bool {
	// A record's title may well be «Неверная сумма».
	if !strings.ContainsFunc(WithoutValues(text, f.Values), unicode.IsLetter) {
		return true
	}
	return slices.ContainsFunc(f.NotErrors, func(start string) bool {
		return start != "" && strings.HasPrefix(pagetext.Fold(text), pagetext.Fold(start))
	})
}

func (f *facts) read(line string) {
	switch stanceOf(line, f.Words, f.Values, f.Confirmation) {
	case affirms:
		// "Anna exists already" has the name that the check waits for.
		if Refuses(line) && slices.ContainsFunc(f.errors, func(text string) bool { return strings.Contains(text, line) }) {
			return
		}
		f.met, f.line = true, cmp.Or(f.line, line)
	case denies:
		if !f.forgives(line) {
			f.errors = append(f.errors, line)
		}
	case doubts:
		f.remarks = append(f.remarks, line)
	}
}

// showsRefusalOf is for a request that was answered well by its status. While no row has met the check, a page that
// lacks its words may still be one of success, so the error's own words must then refuse.
func (f *facts) showsRefusalOf(r Request) bool {
	if f.met {
		return false
	}
	if f.signIn && r.Document && r.Redirects == 1 {
		return true
	}
	proven := f.Evidence != Unproven || f.Confirmation != ""
	return slices.ContainsFunc(f.errors, func(text string) bool {
		answers := r.Document && (r.Redirects == 0 || proven) || r.Answer != "" && strings.Contains(pagetext.Fold(r.Answer), pagetext.Fold(text))
		return answers && (proven || Refuses(text))
	})
}

func (f *facts) judge() (Outcome, Reason, Patience) {
	reason := f.reason
	if len(f.errors) > 0 && (reason.Cause == "" || reason.Cause == CheckNotMet) {
		reason = Reason{Cause: ErrorShown, Step: reason.Step}
	}
	switch {
	case !f.HasCheck && reason.Cause == "":
		return Done, reason, Settled
	case !f.HasCheck || !f.entered:
		return Failed, reason, Settled
	case len(f.unanswered) > 0:
		return Unknown, f.unlessCut(f.unanswered[0].Reason()), Full
	case len(f.broken) > 0:
		return Unknown, f.unlessCut(f.broken[0].Reason()), Moment
	case len(f.refused) > 0:
		return f.judgeRefusal(reason)
	case !f.sent && len(f.accepted) == 0:
		return Failed, reason, Settled
	case f.met && reason.Cause == "":
		return f.judgeConfirmation()
	case f.met || len(f.accepted) > 0 || f.blind || f.maySave:
		return Unknown, reason, f.patienceWith(reason)
	case len(f.errors) > 0:
		return Failed, reason, Moment
	case len(f.remarks) > 0 && f.Evidence > WordsOnly && reason.Cause == CheckNotMet:
		return Failed, reason, Full
	}
	return Unknown, reason, f.patienceWith(reason)
}

func (f *facts) patienceWith(reason Reason) Patience {
	switch {
	case reason.Cause == CheckNotMet && !f.signIn:
		return Full
	case reason.Cause == ErrorShown && !f.met:
		return Moment
	}
	return Settled
}

// unlessCut keeps the reason for which the row was cut off, which says more than the request that it left.
func (f *facts) unlessCut(reason Reason) Reason {
	if f.blind && f.reason.Cause == StepFailed {
		return f.reason
	}
	return reason
}

func (f *facts) judgeRefusal(reason Reason) (Outcome, Reason, Patience) {
	refusal, patience := f.refused[0], Settled
	if len(f.errors) == 0 && !f.signIn {
		patience = Moment
	}
	if !refusal.Document || refusal.Status >= http.StatusBadRequest {
		reason = refusal.Reason()
	}
	// The page may try again once it is no longer watched.
	if f.met || f.blind || slices.ContainsFunc(f.accepted, f.mayHaveSavedDespiteRefusal) {
		return Unknown, reason, patience
	}
	return Failed, reason, patience
}

func (f *facts) judgeConfirmation() (Outcome, Reason, Patience) {
	switch seen := f.evidence(); {
	case f.signIn:
		return Unknown, Reason{Cause: SignInCame}, Settled
	case f.late.Cause == Differs:
		return Unknown, f.late, Settled
	case seen == WordsOnly && len(f.lost) > 0:
		return Unknown, f.lost[0].Reason(), Grace
	case seen == WordsOnly && f.Evidence > WordsOnly:
		return Unknown, Reason{Cause: NothingSent}, Full
	case seen < cmp.Or(f.Evidence, ItsValues) && f.blind:
		return Unknown, Reason{Cause: NothingSent}, Settled
	case seen < cmp.Or(f.Evidence, ItsValues):
		return Done, f.late, Grace
	}
	return Done, f.late, Settled
}

func (f *facts) obstacle() Obstacle {
	switch {
	case f.limited:
		return RateLimit
	case f.signIn || f.unauthorized:
		return SignIn
	}
	return ""
}

// saidEnd is how many characters are kept of each end of a long message.
const saidEnd = 120

func (f *facts) said() string {
	texts := f.errors
	switch {
	case len(texts) > 0:
	case f.line != "":
		texts = []string{f.line}
	case len(f.refused) > 0 && f.refused[0].Refusal() != "":
		texts = []string{f.refused[0].Refusal()}
	case !f.met:
		texts = f.remarks
	}
	var once []string
	for _, text := range texts {
		if text = strings.TrimLeft(text, "# "); !slices.ContainsFunc(once, func(earlier string) bool { return strings.Contains(earlier, text) }) {
			once = append(slices.DeleteFunc(once, func(earlier string) bool { return strings.Contains(text, earlier) }), text)
		}
	}
	// A long message may repeat the request first, and give the reason last.
	said := []rune(strings.Join(once, "; "))
	if len(said) > 2*saidEnd {
		said = slices.Concat(said[:saidEnd], []rune(" … "), said[len(said)-saidEnd:])
	}
	return string(said)
}

// Cause is a kind of Reason.
type Cause string

// The causes. Stored results hold them, so none may be renamed.
const (
	// StepFailed has the step's error as its Code and Detail.
	StepFailed Cause = "step"
	// CheckNotMet has the kind of Lack as its How, and what was awaited as its Detail.
	CheckNotMet Cause = "check"
	ErrorShown  Cause = "error"
	SignInCame  Cause = "signIn"
	// RequestFailed and Unanswered have the request as their Detail.
	RequestFailed Cause = "request"
	Unanswered    Cause = "unanswered"
	// LoadFailed is the failure of a page that a step loaded.
	LoadFailed  Cause = "load"
	NothingSent Cause = "nothingSent"
	// Differs has what was read as its Detail, and what it should be as its How.
	Differs Cause = "differs"
)

// Reason is why a row went no further, before it is put in anybody's words.
type Reason struct {
	Cause  Cause       `json:"cause,omitempty"`
	Step   int         `json:"step,omitempty"`
	Code   broker.Code `json:"code,omitempty"`
	Detail string      `json:"detail,omitempty"`
	How    string      `json:"how,omitempty"`
	// Snag, if it is known, is what a step that failed met at Target, with Value.
	Snag   Snag   `json:"snag,omitempty"`
	Target string `json:"target,omitempty"`
	Value  string `json:"value,omitempty"`
}

// Snag is a common way for a step to fail.
type Snag string

// The snags. Stored results hold them too.
const (
	Missing  Snag = "missing"
	NoOption Snag = "noOption"
	NotTaken Snag = "notTaken"
)
