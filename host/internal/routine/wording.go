package routine

import (
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/internal/i18n"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/sentence"
)

// wording puts outcomes into words. The zero value is an agent's.
type wording struct {
	i18n.Language
	forPerson bool
}

func personsWording(russian bool) wording {
	if russian {
		return wording{Language: i18n.Russian(), forPerson: true}
	}
	return wording{forPerson: true}
}

func (w wording) outcome(state journal.State) string {
	switch {
	case state == journal.Example:
		return w.Text("done as the example")
	case state == journal.Found:
		return w.Text("already there")
	case state == journal.Marked:
		return w.Text("marked as done")
	case state.IsDone():
		return w.Text("done")
	case state.IsUnknown():
		return w.Text("unknown")
	case state == journal.Failed:
		return w.Text("failed")
	case state == journal.Held:
		return w.Text("held")
	case state == journal.LeftOut:
		return w.Text("left out")
	}
	return w.Text("not entered")
}

// about says what the page said of a record, and what else there is to know of it.
func (w wording) about(r *record, result journal.Result) string {
	switch said := pagetext.Quote(result.Said, 0); {
	case r.State == journal.Held || r.State == journal.LeftOut:
		return w.hold(r)
	case r.State == journal.Begun || r.State == journal.Sending:
		return w.Text("the run was cut off")
	case result.Words != "":
		return result.Words
	case result.Reason.Cause == "":
		return result.Said
	case result.Said == "":
		return w.reason(result.Reason)
	case result.Reason.Cause == verdict.ErrorShown:
		return w.Sprintf("the page said %s", said)
	default:
		return w.Sprintf("the page said %s", said) + " (" + strings.TrimSuffix(w.reason(result.Reason), ".") + ")"
	}
}

func (w wording) hold(r *record) string {
	columns, day := strings.Join(r.Hold.Columns, ", "), r.Hold.At.Format("02.01.2006")
	switch kind := r.Hold.Kind; {
	case kind == journal.OtherValues:
		return w.Sprintf("a record with this key was entered on %s, with other values in: %s", day, columns)
	case kind == journal.Near && columns == "":
		return w.Text("it may be the example's row, written another way")
	case kind == journal.Near:
		return w.Sprintf("it may be a correction of a row that was entered on %s, which differs only in: %s", day, columns)
	case kind == journal.Repeated:
		return w.Sprintf("an equal row of another table was entered on %s, and this one may be new", day)
	case kind == journal.ByHand:
		return w.Text("its values were put into the form before the routine was saved")
	case kind == journal.ByTwin:
		return w.Sprintf("the routine «%s» does the same job, and may have entered it", r.Hold.Routine)
	case r.flaw.noKey:
		return w.Text("its key is empty")
	case r.flaw.keyOf != 0:
		return w.Sprintf("it has the same key as row %d", r.flaw.keyOf)
	case r.flaw.disagrees != "":
		return w.Sprintf("the lines of one record differ in: %s", r.flaw.disagrees)
	}
	return w.Sprintf("it may be no record: %s", w.Text(r.flaw.shape))
}

func (w wording) reason(reason verdict.Reason) string {
	if reason.Step == 0 {
		return w.cause(reason)
	}
	return w.Sprintf("step %d: %s", reason.Step, w.cause(reason))
}

func (w wording) cause(reason verdict.Reason) string {
	switch reason.Cause {
	case verdict.CheckNotMet:
		return w.lack(row.Lack(reason.How), reason.Detail)
	case verdict.ErrorShown:
		return w.Text("the page showed an error.")
	case verdict.SignInCame:
		return w.Text("a sign-in page came instead.")
	case verdict.Unanswered:
		return w.Sprintf("%s was not answered.", reason.Detail)
	case verdict.RequestFailed:
		if reason.How == "" {
			return w.Sprintf("the site refused %s.", reason.Detail)
		}
		return w.Sprintf("%s failed: %s.", reason.Detail, reason.How)
	case verdict.LoadFailed:
		return w.Sprintf("the site answered %s.", reason.How)
	case verdict.NothingSent:
		return w.Text("the page confirmed the row, but was not seen to send it.")
	case verdict.Differs:
		return w.Sprintf("the page shows %s, not %s.", reason.Detail, reason.How)
	default:
		return w.stepFailure(reason)
	}
}

func (w wording) lack(lack row.Lack, sought string) string {
	switch lack {
	case row.LeftOver:
		return w.Sprintf("%s was there before this row, and was not shown anew.", sought)
	case row.StillThere:
		return w.Sprintf("%s is still there.", sought)
	case row.NeverThere:
		return w.Sprintf("%s was not there to begin with.", sought)
	case row.NoAddress:
		return w.Sprintf("the row did not lead to an address with %s.", sought)
	case row.NoDownload:
		return w.Text("the row began no download.")
	case row.Loading:
		return w.Text("the page was still loading.")
	default:
		return w.Sprintf("%s did not appear.", sought)
	}
}

var (
	oneSentence = lazy.Regexp(`(?:"(?:[^"\\]|\\.)*"|[^."]|\.\S|")+\.?\s*`)
	// callAdvice is advice for a call of its own, which has refs and a snapshot to go by.
	callAdvice = lazy.Regexp(`browser_\w+|\brefs?\b|snapshot|[Ii]nput was|:\s*$`)
	refMark    = lazy.Regexp(` ?\[[a-z]*\d+\]`)
)

// stepFailure keeps what a step's error says of the page. Further lines are its changes, or a list of refs.
func (w wording) stepFailure(reason verdict.Reason) string {
	line, _, _ := strings.Cut(reason.Detail, "\n")
	sentences := oneSentence().FindAllString(refMark().ReplaceAllString(line, ""), -1)
	if len(sentences) == 0 {
		return line
	}
	first := strings.TrimSpace(sentences[0])
	if !w.forPerson {
		return strings.TrimSpace(first + " " + strings.Join(slices.DeleteFunc(sentences[1:], callAdvice().MatchString), ""))
	}
	if !w.IsRussian() {
		return first
	}
	words := sentence.Words{Language: w.Language}
	switch place, given := words.Place(reason.Target), words.Value(fmt.Sprintf("%.100s", reason.Value)); reason.Snag {
	case verdict.NoOption:
		return w.Sprintf("the list %s has no option %s", place, given)
	case verdict.Missing:
		return w.Sprintf("%s was not found on the page", place)
	case verdict.NotTaken:
		return w.Sprintf("the field %s did not take the value %s", place, given)
	}
	kind := w.Text("the step could not be done")
	switch reason.Code {
	case broker.NotFound:
		kind = w.Text("the page lacks what the step needs")
	case broker.Ambiguous:
		kind = w.Text("several things on the page fit")
	case broker.Timeout:
		kind = w.Text("the page did not answer in time")
	case broker.Denied, broker.Detached, broker.NoTab:
		kind = w.Text("the browser was paused, closed or not allowed to go on")
	default:
	}
	return kind + " (" + strings.TrimSuffix(first, ".") + ")"
}
