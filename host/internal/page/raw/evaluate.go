// Package raw is the tools that pass the agent's own script or command to a page, with none of an action's checks or reports.
package raw

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/internal/lazy"
)

// functionLiteral matches what agents used to other tools write: a function, meant to be called.
var functionLiteral = lazy.Regexp(`^\s*(async\s*)?(function\b|\([\w\s,]*\)\s*=>|\w+\s*=>)`)

// evaluation is one run of an agent's script in a frame's own world.
type evaluation struct {
	op      *session.Op
	session cdp.Session
	world   cdp.Context
	group   string
}

// Evaluate implements browser_evaluate.
func Evaluate(p *dom.Page, op *session.Op, request broker.Evaluate) (broker.Result, error) {
	target, err := p.ScopeOf(op, request.Target)
	if err != nil {
		return broker.Result{}, err
	}
	frameID := p.Main().ID
	if target.Doc != nil {
		frameID = target.Doc.FrameID
	}
	// A blank page has no world until something runs in it.
	state, err := p.AllowedFrame(op.Ctx(), frameID)
	if err == nil && state.SiteWorld.UniqueID == "" {
		if err = session.GoneOr(p.Session(state.SessionID).Call(op.Ctx(), "Runtime.evaluate", cdp.Params{"expression": "0"}, nil)); err == nil {
			state, err = p.AllowedFrame(op.Ctx(), frameID)
		}
	}
	if err != nil {
		return broker.Result{}, err
	}
	e := evaluation{op, p.Session(state.SessionID), state.SiteWorld, rand.Text()}
	ctx, cancel := op.Waiting()
	defer cancel()
	var value cdp.Evaluation
	if target.Doc == nil {
		value, err = e.run(ctx, request.Expression)
	} else {
		value, err = e.runOn(ctx, request.Expression, target)
	}
	var encoded []byte
	if err == nil {
		encoded, err = e.encode(ctx, value)
	}
	if value.Result.ObjectID != "" || target.Doc != nil {
		e.session.Fire(cdp.Command{Method: "Runtime.releaseObjectGroup", Params: cdp.Params{"objectGroup": e.group}})
	}
	switch {
	case errors.Is(err, cdp.ErrTerminated):
		return broker.Result{}, context.DeadlineExceeded
	case errors.Is(session.GoneOr(err), session.ErrDocumentGone):
		return broker.Result{}, broker.Errorf(broker.Detached, "the page navigated before the script gave its value.")
	case err != nil:
		return broker.Result{}, err
	}
	return p.Paged(op, paging.Source{Text: pagetext.JSON(encoded)})
}

// called is an expression that calls what begins like a function, unless its own text has called it already.
func called(function, arguments string) string {
	return `((value) => typeof value === "function" ? value(` + arguments + `) : value)` + function
}

// compiles reports whether source is valid, without running it.
func (e evaluation) compiles(ctx context.Context, source string) bool {
	var compiled cdp.Evaluation
	params := cdp.Params{"expression": source, "sourceURL": "", "persistScript": false}
	return e.session.Call(ctx, "Runtime.compileScript", params, &compiled) == nil && compiled.ExceptionDetails == nil
}

func (e evaluation) run(ctx context.Context, expression string) (cdp.Evaluation, error) {
	// The block keeps the script's declarations from staying in the page.
	source := "{" + expression + "\n}"
	trimmed := strings.TrimRight(strings.TrimSpace(expression), ";")
	if isFunction := functionLiteral().MatchString(trimmed); isFunction || strings.HasPrefix(trimmed, "{") {
		if wrapped := "(" + trimmed + "\n)"; e.compiles(ctx, "async () => "+wrapped) {
			if source = wrapped; isFunction {
				source = called(wrapped, "")
			}
		}
	}
	value, err := e.evaluate(ctx, source)
	// This is a syntax error, so nothing has run.
	if err == nil && value.ExceptionDetails != nil && strings.HasPrefix(value.ExceptionDetails.Message(), "SyntaxError: Illegal return") {
		return e.evaluate(ctx, "(async () => {"+expression+"\n})()")
	}
	return value, err
}

func (e evaluation) evaluate(ctx context.Context, source string) (value cdp.Evaluation, err error) {
	if err := e.op.BeforeInput(); err != nil {
		return value, err
	}
	// replMode allows await at the top level; timeout stops an endless loop, which would freeze the user's tab.
	err = e.session.Call(ctx, "Runtime.evaluate", cdp.Params{
		"expression": source, "uniqueContextId": e.world.UniqueID, "objectGroup": e.group, "replMode": true,
		"awaitPromise": true, "userGesture": true, "timeout": max(1, time.Until(e.op.Deadline()).Milliseconds()),
	}, &value)
	return value, err
}

func (e evaluation) runOn(ctx context.Context, expression string, target dom.Element) (value cdp.Evaluation, err error) {
	if _, err := script.DescribeElement(ctx, target.Doc, target.ID); err != nil {
		return value, err
	}
	ours, release, err := target.Doc.Object(ctx, target.ID)
	if err != nil {
		return value, err
	}
	defer release()
	var described struct{ Node struct{ BackendNodeID int } }
	if err := e.session.Call(ctx, "DOM.describeNode", cdp.Params{"objectId": ours}, &described); err != nil {
		return value, err
	}
	var theirs struct{ Object cdp.Object }
	params := cdp.Params{"backendNodeId": described.Node.BackendNodeID, "executionContextId": e.world.ID, "objectGroup": e.group}
	if err := e.session.Call(ctx, "DOM.resolveNode", params, &theirs); err != nil {
		return value, err
	}

	trimmed := strings.TrimRight(strings.TrimSpace(expression), ";")
	body := "return (" + trimmed + "\n)"
	if functionLiteral().MatchString(trimmed) {
		body = "return " + called("("+trimmed+"\n)", "element")
	}
	declare := func(body string) string { return "(async function (element, source) {" + body + "\n})" }
	if !e.compiles(ctx, declare(body)) {
		// Statements give the value of the last, unless they need a function around them.
		if body = expression; e.compiles(ctx, expression) {
			body = "return eval(source)"
		}
	}
	if err := e.op.BeforeInput(); err != nil {
		return value, err
	}
	// Only Runtime.evaluate has a time limit, and it takes no arguments, so they wait for it under a name of their own.
	err = e.session.Call(ctx, "Runtime.callFunctionOn", cdp.FunctionCall{
		FunctionDeclaration: `function (name, source) { Object.defineProperty(window, name, {value: [this, this, source], configurable: true}) }`,
		ObjectID:            theirs.Object.ObjectID, Arguments: []cdp.Argument{{Value: e.group}, {Value: expression}},
	}, nil)
	if err != nil {
		return value, err
	}
	return e.evaluate(ctx, fmt.Sprintf(`%s.call(...[window[%q], delete window[%[2]q]][0])`, declare(body), e.group))
}

func (e evaluation) encode(ctx context.Context, value cdp.Evaluation) ([]byte, error) {
	if value.ExceptionDetails == nil && value.Result.ObjectID != "" && value.Result.Type != "symbol" {
		call := cdp.FunctionCall{
			FunctionDeclaration: script.SerializeFunction(),
			ObjectID:            value.Result.ObjectID, AwaitPromise: true,
		}
		value = cdp.Evaluation{}
		if err := e.session.Call(ctx, "Runtime.callFunctionOn", call, &value); err != nil {
			return nil, err
		}
		var encoded string
		if value.ExceptionDetails == nil && json.Unmarshal(value.Result.Value, &encoded) == nil && json.Valid([]byte(encoded)) {
			return []byte(encoded), nil
		}
	}
	switch result := value.Result; {
	case value.ExceptionDetails != nil:
		return nil, broker.Errorf(broker.PageError, "the script threw %s. Correct the expression.", pagetext.Quote(value.ExceptionDetails.Message(), 1000))
	case len(result.Value) > 0:
		return result.Value, nil
	case result.UnserializableValue == "-0":
		return []byte("0"), nil
	case result.Description != "":
		return json.Marshal(result.Description)
	}
	return []byte("null"), nil
}
