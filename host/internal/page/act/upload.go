package act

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
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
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

// Upload implements browser_upload.
func Upload(p *dom.Page, op *session.Op, request broker.Upload) (broker.Result, error) {
	return Run(p, op, func(a *Action) error {
		var route script.UploadRoute
		var at Aim
		err := p.Retry(op, request.Target, func() error {
			found, err := p.Locate(op.Ctx(), request.Target, true)
			if err == nil {
				at.Element = found.Element
				route, err = script.RouteFiles(op.Ctx(), found.Doc, found.ID)
			}
			if err == nil && route.Input == 0 {
				at, err = a.AimOnce(found.Element, script.AimNeeds{Enabled: true})
			}
			return err
		})
		if err != nil {
			return err
		}
		a.acted, route.Mention = at.Doc.FrameID, at.Doc.Render(route.Mention)
		u := upload{a, request.Paths, route.Mention}
		if route.Input != 0 {
			input, release, err := at.Doc.Object(op.Ctx(), route.Input)
			if err != nil {
				return err
			}
			defer release()
			return u.toInput(at.Doc, input, route.Multiple)
		}
		if route.Clickable {
			if opened, err := u.throughChooser(at); opened || err != nil {
				return err
			}
		}
		return u.byDrop(at.Element, route.Clickable)
	})
}

type upload struct {
	*Action
	paths   []string
	mention string
}

func (u upload) names() string {
	if len(u.paths) > 3 {
		return report.Count(len(u.paths), "file")
	}
	var names []string
	for _, path := range u.paths {
		names = append(names, pagetext.Quote(filepath.Base(path), 80))
	}
	return strings.Join(names, ", ")
}

func (u upload) toInput(doc *dom.Document, input string, multiple bool) error {
	if !multiple && len(u.paths) > 1 {
		return broker.Errorf(broker.BadArgument, "%s takes one file at a time. Give one path.", u.mention)
	}
	if err := u.Begin(); err != nil {
		return err
	}
	u.Summary = "gave " + u.names() + " to " + u.mention
	err := doc.Session.Call(u.Op.Ctx(), "DOM.setFileInputFiles", cdp.Params{"objectId": input, "files": u.paths}, nil)
	// That needs the extension's "Allow access to file URLs" switch.
	if !errors.Is(err, cdp.ErrNotAllowed) {
		return session.GoneOr(err)
	}
	if err := u.transfer(doc); err != nil {
		return err
	}
	return script.GiveFiles(u.Op.Ctx(), doc, script.Objects{input})
}

func (u upload) throughChooser(at Aim) (opened bool, err error) {
	if err := u.Click(at, ClickOptions{}); err != nil {
		return false, u.forestalled(err, "No file was given")
	}
	waiting, cancel := context.WithTimeout(u.Op.Ctx(), min(chooserWait, time.Until(u.Op.Deadline())))
	defer cancel()
	var chosen *session.Chooser
	err = u.Page.Until(waiting, func() bool { chosen = u.Effects().Chooser; return chosen != nil })
	if session.IsTimeout(err) {
		return false, nil
	}
	if err != nil {
		return false, u.forestalled(err, "No file was given")
	}
	doc, err := u.Page.DocumentOf(u.Op.Ctx(), chosen.FrameID)
	if err != nil {
		return true, err
	}
	inputs := doc.Resolve(u.Op.Ctx(), chosen.BackendNodeID)
	defer doc.ReleaseObjects(inputs...)
	if len(inputs) == 0 {
		return true, broker.Errorf(broker.NotActionable, "%s opens a kind of file picker that only the user can answer. Use browser_handover.", u.mention)
	}
	return true, u.toInput(doc, inputs[0], chosen.Multiple)
}

func (u upload) byDrop(zone dom.Element, clicked bool) error {
	err := u.transfer(zone.Doc)
	if err == nil {
		err = u.Begin()
	}
	taken := false
	if err == nil {
		u.Summary = "dropped " + u.names() + " on " + u.mention
		taken, err = script.DropFiles(u.Op.Ctx(), u.After(zone.Doc), zone.ID)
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
func (u upload) transfer(doc *dom.Document) error {
	err := script.ClearFiles(u.Op.Ctx(), doc)
	for _, path := range u.paths {
		if err == nil {
			err = transferFile(u.Op.Ctx(), doc, path)
		}
	}
	if err != nil {
		_ = script.ClearFiles(u.Op.Ctx(), doc.NoWait())
	}
	return err
}

func transferFile(ctx context.Context, doc *dom.Document, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path)
	}
	defer file.Close()
	info, err := file.Stat()
	for piece := make([]byte, uploadPiece); err == nil; {
		var size int
		if size, err = file.Read(piece); size > 0 {
			if err := script.AddFilePiece(ctx, doc, piece[:size]); err != nil {
				return err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return unreadable(path)
	}
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return script.EndFile(ctx, doc, info.Name(), mediaType, info.ModTime().UnixMilli())
}
