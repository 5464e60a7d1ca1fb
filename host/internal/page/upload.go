package page

import (
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/relay"
)

const (
	// chooserWait is how long a clicked button may take to open a file chooser.
	chooserWait = 1500 * time.Millisecond
	// uploadPiece still fits one native message once it is in base64.
	uploadPiece = 700 << 10
)

// CheckUpload refuses a file that the host cannot read.
func CheckUpload(request broker.Upload) error {
	for _, path := range request.Paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return unreadable(path)
		}
	}
	return nil
}

func unreadable(path string) error {
	return broker.Errorf(broker.BadArgument, "%s is not a file that the browser can read. Check the path.", pagetext.Quote(path, 300))
}

// uploadRoute is how a target takes files.
type uploadRoute struct {
	Mention             string
	Input               int
	Multiple, Clickable bool
}

// Upload implements browser_upload.
func (t *Tab) Upload(op *Op, request broker.Upload) (broker.Result, error) {
	return t.act(op, func(a *action) error {
		var route uploadRoute
		var at aim
		err := t.retry(op, request.Target, func() error {
			found, err := t.locate(op.Ctx, request.Target, true)
			if err == nil {
				at.element = found.element
				err = found.doc.call(op.Ctx, "files.route", &route, found.id)
			}
			if err == nil && route.Input == 0 {
				at, err = a.aimOnce(found.element, aimNeeds{Enabled: true})
			}
			return err
		})
		if err != nil {
			return err
		}
		a.acted, route.Mention = at.doc.frameID, at.doc.render(route.Mention)
		u := upload{a, request.Paths, route.Mention}
		if route.Input != 0 {
			input, release, err := at.doc.object(op.Ctx, route.Input)
			if err != nil {
				return err
			}
			defer release()
			return u.toInput(at.doc, input, route.Multiple)
		}
		if route.Clickable {
			if opened, err := u.throughChooser(at); opened || err != nil {
				return err
			}
		}
		return u.byDrop(at.element, route.Clickable)
	})
}

type upload struct {
	*action
	paths   []string
	mention string
}

func (u upload) names() string {
	if len(u.paths) > 3 {
		return count(len(u.paths), "file")
	}
	var names []string
	for _, path := range u.paths {
		names = append(names, pagetext.Quote(filepath.Base(path), 80))
	}
	return strings.Join(names, ", ")
}

func (u upload) toInput(doc *document, input string, multiple bool) error {
	if !multiple && len(u.paths) > 1 {
		return broker.Errorf(broker.BadArgument, "%s takes one file at a time. Give one path.", u.mention)
	}
	if err := u.begin(); err != nil {
		return err
	}
	u.summary = "gave " + u.names() + " to " + u.mention
	err := doc.session.Call(u.op.Ctx, "DOM.setFileInputFiles", cdp.Params{"objectId": input, "files": u.paths}, nil)
	// That needs the extension's "Allow access to file URLs" switch.
	if !relay.Says(err, "Not allowed") {
		return goneOr(err)
	}
	if err := u.transfer(doc); err != nil {
		return err
	}
	return doc.callWith(u.op.Ctx, "files.give", nil, nil, []string{input})
}

func (u upload) throughChooser(at aim) (opened bool, err error) {
	u.summary = "clicked " + u.mention + ", and the page cut in: no file was given"
	if err := u.click(at, clickOptions{}); err != nil {
		return false, err
	}
	waiting, cancel := context.WithTimeout(u.op.Ctx, min(chooserWait, time.Until(u.op.Deadline)))
	defer cancel()
	var chosen *chooser
	err = u.tab.until(waiting, func(*attachment) bool { chosen = u.effects.chooser; return chosen != nil })
	if isTimeout(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	doc, err := u.tab.documentOf(u.op.Ctx, chosen.frameID)
	if err != nil {
		return true, err
	}
	inputs := doc.resolve(u.op.Ctx, chosen.backendNodeID)
	defer doc.releaseObjects(inputs...)
	if len(inputs) == 0 {
		return true, broker.Errorf(broker.NotActionable, "%s opens a kind of file picker that only the user can answer. Use browser_handover.", u.mention)
	}
	return true, u.toInput(doc, inputs[0], chosen.multiple)
}

func (u upload) byDrop(zone element, clicked bool) error {
	err := u.transfer(zone.doc)
	if err == nil {
		err = u.begin()
	}
	taken := false
	if err == nil {
		u.summary = "dropped " + u.names() + " on " + u.mention
		err = u.ask(zone.doc, "files.drop", &taken, zone.id)
	}
	if err != nil || taken {
		return err
	}
	tried := "is not a file input"
	if clicked {
		tried = "was clicked but opened no file chooser"
	}
	return broker.Errorf(broker.NotActionable, "%s %s, and takes no dropped files. Target the input, or the button that opens the chooser.", u.mention, tried)
}

// transfer copies the files into the page script.
func (u upload) transfer(doc *document) error {
	err := doc.call(u.op.Ctx, "files.clear", nil)
	for _, path := range u.paths {
		if err == nil {
			err = transferFile(u.op.Ctx, doc, path)
		}
	}
	if err != nil {
		doc.fire("files.clear")
	}
	return err
}

func transferFile(ctx context.Context, doc *document, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path)
	}
	defer file.Close()
	info, err := file.Stat()
	for piece := make([]byte, uploadPiece); err == nil; {
		var size int
		if size, err = file.Read(piece); size > 0 {
			if err := doc.call(ctx, "files.addPiece", nil, piece[:size]); err != nil {
				return err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return unreadable(path)
	}
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return doc.call(ctx, "files.endFile", nil, info.Name(), mediaType, info.ModTime().UnixMilli())
}
