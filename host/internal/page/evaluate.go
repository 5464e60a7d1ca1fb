package page

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/cdpguard"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/host/internal/relay"
)

// functionLiteral matches what agents used to other tools write: a function, meant to be called.
var functionLiteral = regexp.MustCompile(`^\s*(async\s*)?(function\b|\([\w\s,]*\)\s*=>|\w+\s*=>)`)

// evaluation is one run of an agent's script in a frame's own world.
type evaluation struct {
	op      *Op
	session cdp.Session
	world   cdp.Context
	group   string
}

// Evaluate implements browser_evaluate.
func (t *Tab) Evaluate(op *Op, request broker.Evaluate) (broker.Result, error) {
	target, err := t.scopeOf(op, request.Target)
	if err != nil {
		return broker.Result{}, err
	}
	frameID := t.mainID()
	if target.doc != nil {
		frameID = target.doc.frameID
	}
	// A blank page has no world until something runs in it.
	state, err := t.frameState(op.Ctx, frameID)
	if err == nil && state.page.UniqueID == "" {
		if err = goneOr(state.session.Call(op.Ctx, "Runtime.evaluate", cdp.Params{"expression": "0"}, nil)); err == nil {
			state, err = t.frameState(op.Ctx, frameID)
		}
	}
	if err != nil {
		return broker.Result{}, err
	}
	e := evaluation{op, state.session, state.page, rand.Text()}
	ctx, cancel := op.waiting()
	defer cancel()
	var value cdp.Evaluation
	if target.doc == nil {
		value, err = e.run(ctx, request.Expression)
	} else {
		value, err = e.runOn(ctx, request.Expression, target)
	}
	var encoded []byte
	if err == nil {
		encoded, err = e.encode(ctx, value)
	}
	if value.Result.ObjectID != "" || target.doc != nil {
		e.session.Fire(cdp.Command{Method: "Runtime.releaseObjectGroup", Params: cdp.Params{"objectGroup": e.group}})
	}
	switch {
	case relay.Says(err, "Execution was terminated"):
		return broker.Result{}, context.DeadlineExceeded
	case errors.Is(goneOr(err), errDocumentGone):
		return broker.Result{}, broker.Errorf(broker.Detached, "the page navigated before the script gave its value.")
	case err != nil:
		return broker.Result{}, err
	}
	return t.paged(op, paging.Source{Text: pagetext.JSON(encoded)})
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
	if isFunction := functionLiteral.MatchString(trimmed); isFunction || strings.HasPrefix(trimmed, "{") {
		if wrapped := "(" + trimmed + "\n)"; e.compiles(ctx, "async () => "+wrapped) {
			if source = wrapped; isFunction && !strings.HasSuffix(trimmed, "()") {
				source += "()"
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
		"awaitPromise": true, "userGesture": true, "timeout": max(1, time.Until(e.op.Deadline).Milliseconds()),
	}, &value)
	return value, err
}

func (e evaluation) runOn(ctx context.Context, expression string, target element) (value cdp.Evaluation, err error) {
	if err := target.doc.call(ctx, "targets.describe", nil, target.id); err != nil {
		return value, err
	}
	ours, release, err := target.doc.object(ctx, target.id)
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
	if functionLiteral.MatchString(trimmed) && !strings.HasSuffix(trimmed, "()") {
		body += "(element)"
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
	err = e.session.Call(ctx, "Runtime.callFunctionOn", cdp.FunctionCall{
		FunctionDeclaration: declare(body), ObjectID: theirs.Object.ObjectID, ObjectGroup: e.group,
		Arguments: []cdp.Argument{{ObjectID: theirs.Object.ObjectID}, {Value: expression}}, AwaitPromise: true, UserGesture: true,
	}, &value)
	return value, err
}

func (e evaluation) encode(ctx context.Context, value cdp.Evaluation) ([]byte, error) {
	if value.ExceptionDetails == nil && value.Result.ObjectID != "" && value.Result.Type != "symbol" {
		call := cdp.FunctionCall{
			FunctionDeclaration: strings.TrimPrefix(strings.TrimSpace(scriptSource("serialize")), "export "),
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

// CDP implements browser_cdp.
func (t *Tab) CDP(op *Op, request broker.CDP) (broker.Result, error) {
	if err := cdpguard.Check(request.Method, request.Params, t.URL(), t.browser.Rules()); err != nil {
		return broker.Result{}, err
	}
	// Commands on the DOM, on pixels and on input see through frames.
	if t.hasBlockedFrame() {
		return broker.Result{}, broker.Errorf(broker.Denied,
			"the page has a frame of a site that the user's rules block, which a raw command could reach. Use the other tools here.")
	}
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	var params any
	if len(request.Params) > 0 {
		params = request.Params
	}
	ctx, cancel := op.waiting()
	defer cancel()
	result := json.RawMessage("{}")
	err := t.root().Call(ctx, request.Method, params, &result)
	if cdpguard.Disturbs(request.Method) {
		t.release()
	}
	switch {
	case relay.Says(err, "wasn't found", "Invalid parameters"):
		return broker.Result{}, broker.Errorf(broker.BadArgument,
			"the browser does not take this command from an extension: %s. Check the method and its params.", harmless(err.Error()))
	case relay.Says(err, "Not allowed"):
		return broker.Result{}, broker.Errorf(broker.Denied, "the browser does not allow an extension this command. Use another tool.")
	case err != nil:
		return broker.Result{}, err
	}
	return t.paged(op, paging.Source{Text: pagetext.JSON(result)})
}

func (t *Tab) hasBlockedFrame() (blocked bool) {
	t.inspect(func(a *attachment) {
		for _, f := range a.frames {
			blocked = blocked || !t.browser.Rules().Allows(f.url)
		}
	})
	return blocked
}
