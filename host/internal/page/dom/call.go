package dom

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
)

// Call implements script.Caller.
func (d *Document) Call(ctx context.Context, entry string, result any, args ...any) error {
	missing, err := d.callOnce(ctx, entry, result, args)
	if missing {
		// Nothing has run: the command that carried the entry's modules was dropped.
		d.mu.Lock()
		clear(d.loaded)
		d.mu.Unlock()
		missing, err = d.callOnce(ctx, entry, result, args)
	}
	if missing {
		return d.Page.scriptFault(entry, cdp.Evaluation{})
	}
	return err
}

func (d *Document) callOnce(ctx context.Context, entry string, result any, args []any) (missing bool, err error) {
	if err := d.Page.CheckWorld(d.FrameID, d.world); err != nil {
		return false, err
	}
	if d.ParentID != "" {
		var stop func()
		ctx, stop = d.whileThere(ctx)
		defer stop()
	}
	var evaluation cdp.Evaluation
	if err := d.Session.Call(ctx, "Runtime.callFunctionOn", d.request(entry, args), &evaluation); err != nil {
		return false, session.GoneOr(err)
	}
	var encoded string
	if evaluation.ExceptionDetails != nil || json.Unmarshal(evaluation.Result.Value, &encoded) != nil {
		return false, d.Page.scriptFault(entry, evaluation)
	}
	reply := struct {
		Value    any           `json:"value"`
		Failure  *broker.Error `json:"failure"`
		Final    bool          `json:"final"`
		NoOption bool          `json:"noOption"`
		Missing  bool          `json:"missing"`
	}{Value: result}
	if err := json.Unmarshal([]byte(encoded), &reply); err != nil {
		return false, fmt.Errorf("the page script's answer to %s: %w", entry, err)
	}
	if reply.Failure != nil {
		reply.Failure.Message, reply.Failure.NoOption = d.Render(reply.Failure.Message), reply.NoOption
		if reply.Final {
			return false, finalError{reply.Failure}
		}
		return false, reply.Failure
	}
	return reply.Missing, nil
}

// whileThere ends with the document. The browser never answers a call to a cross-site frame that was removed meanwhile.
func (d *Document) whileThere(outer context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(outer)
	go func() {
		gone := func() bool { f, _ := d.Page.Frame(d.FrameID); return f.World != d.world }
		if d.Page.Until(ctx, gone) == nil {
			cancel(session.ErrDocumentGone)
		}
	}()
	return ctx, func() { cancel(nil) }
}

// finalError is a refusal that no change of the page is expected to lift, so it is not tried again.
type finalError struct{ error }

func (f finalError) Unwrap() error { return f.error }

// NoWait calls the script without waiting for it. Every answer is then the zero value, and there is no error.
func (d *Document) NoWait() script.Caller { return noWait{d} }

type noWait struct{ doc *Document }

func (n noWait) Call(_ context.Context, entry string, _ any, args ...any) error {
	n.doc.Session.Fire(cdp.Command{Method: "Runtime.callFunctionOn", Params: n.doc.request(entry, args)})
	return nil
}

// request also sends the modules that the entry needs, ahead of it.
func (d *Document) request(entry string, args []any) cdp.FunctionCall {
	group, _, _ := strings.Cut(entry, ".")
	d.load(group)
	values, arguments := []any{}, []cdp.Argument{{Value: entry}, {}}
	for _, arg := range args {
		objects, remote := arg.(script.Objects)
		if !remote {
			values = append(values, arg)
		}
		for _, object := range objects {
			arguments = append(arguments, cdp.Argument{ObjectID: object})
		}
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		panic(fmt.Sprintf("arguments of %s: %v", entry, err))
	}
	arguments[1].Value = string(encoded)
	return cdp.FunctionCall{
		FunctionDeclaration: script.CallFunction, UniqueContextID: d.world.UniqueID, Arguments: arguments, AwaitPromise: true,
	}
}

func (d *Document) load(group string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if expression := script.Load(d.loaded, group); expression != "" {
		d.Session.Fire(cdp.Command{Method: "Runtime.evaluate", Params: cdp.Params{"expression": expression, "uniqueContextId": d.world.UniqueID}})
	}
}

func (p *Page) scriptFault(entry string, evaluation cdp.Evaluation) error {
	p.browser.Log.Error("the page script failed", "entry", entry)
	message := "no result"
	if evaluation.ExceptionDetails != nil {
		message = cmp.Or(evaluation.ExceptionDetails.Exception.Description, evaluation.ExceptionDetails.Text)
	}
	return broker.Errorf(broker.PageError, "the page script failed in %s: %s", entry, pagetext.Quote(message, 400))
}
