package dom

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// namedPatience bounds the wait for an answer that a dialog or a frozen page holds up.
const namedPatience = 250 * time.Millisecond

// named is the elements that one call has found, from which a routine can be written.
type named struct {
	mu   sync.Mutex
	list []namedElement
}

type namedElement struct {
	Element
	given  string
	answer cdp.Pending
}

type namedKey struct{}

var mayEnterText = []string{broker.Fill{}.Tool(), broker.Type{}.Tool(), broker.DescribeTargets{}.Tool()}

// collectingNamed adds to a tool's result the elements that it finds.
func collectingNamed(op *session.Op, run func(*session.Op) (broker.Result, error)) (broker.Result, error) {
	found := &named{}
	result, err := run(op.With(context.WithValue(op.Ctx(), namedKey{}, found)))
	// The tool's context ends with a dialog or a navigation, but these answers came before.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(op.Ctx()), namedPatience)
	defer cancel()
	found.mu.Lock()
	defer found.mu.Unlock()
	for _, element := range found.list {
		written := element.await(ctx)
		// A field that could not be looked at may have been a password's.
		written.Secret = written.Secret || written.Unseen && slices.Contains(mayEnterText, op.Tool)
		// Of two searches for one target, the later found what was acted on.
		result.Elements = slices.DeleteFunc(result.Elements, func(other broker.Element) bool { return other.Given == element.given })
		result.Elements = append(result.Elements, written)
	}
	return result, err
}

// NoteNamed has an element written down as it is now. It does not wait, so an action pays no round trip for it.
func NoteNamed(ctx context.Context, given string, element Element) {
	found, _ := ctx.Value(namedKey{}).(*named)
	if found == nil || element.ID == 0 {
		return
	}
	found.mu.Lock()
	defer found.mu.Unlock()
	if slices.ContainsFunc(found.list, func(other namedElement) bool { return other.given == given && other.Element == element }) {
		return
	}
	request := element.Doc.request(script.WriteDownEntry, []any{element.ID})
	found.list = append(found.list, namedElement{element, given, element.Doc.Session.Start("Runtime.callFunctionOn", request)})
}

func (e namedElement) await(ctx context.Context) broker.Element {
	var evaluation cdp.Evaluation
	var encoded string
	var reply struct{ Value *script.WrittenDown }
	if e.answer.Wait(ctx, &evaluation) != nil || json.Unmarshal(evaluation.Result.Value, &encoded) != nil || json.Unmarshal([]byte(encoded), &reply) != nil || reply.Value == nil {
		return broker.Element{Given: e.given, Unseen: true}
	}
	written := reply.Value
	return broker.Element{Given: e.given, Written: written.Target(), Secret: written.Secret, Was: written.Was, Row: unnamedRow(e.given, written.Row)}
}

// unnamedRow picks of a row's words those that show whether it is the row meant: "ООО Ромашка-2" for a target in "Ромашка".
func unnamedRow(given string, words []string) string {
	described, _ := broker.ParseDescription(given)
	for _, place := range described.In {
		if slices.ContainsFunc(words, func(own string) bool { return strings.EqualFold(own, place) }) {
			return ""
		}
	}
	for _, place := range described.In {
		if at := slices.IndexFunc(words, func(own string) bool { return strings.Contains(strings.ToLower(own), strings.ToLower(place)) }); at >= 0 {
			return words[at]
		}
	}
	return cmp.Or(words...)
}

// DescribeTargets implements broker.DescribeTargets. A target that names no one element now is left out.
func DescribeTargets(p *Page, op *session.Op, request broker.DescribeTargets) (broker.Result, error) {
	for _, target := range request.Targets {
		if found, err := p.Locate(op.Ctx(), target, true); err == nil {
			// Once this is answered, so is what Locate has asked.
			_, _ = script.DescribeElement(op.Ctx(), found.Doc, found.ID)
		}
	}
	return broker.Result{}, nil
}
