package tools

import (
	"bytes"
	"encoding/json"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
)

// checkPaths replaces each path of a call with its real, absolute form, or refuses it.
func checkPaths(r *files.Rules, p *Plan) (err error) {
	for _, name := range []string{"file", "rows", "compare"} {
		if !p.Args.Has(name) {
			continue
		}
		if p.Args[name], err = r.Readable(p.Args.Text(name)); err != nil {
			return err
		}
	}
	switch {
	case p.Args.Has("report"):
		// Whether a file that is there may be continued is known once it has been read.
		p.Args["report"], err = r.Writable(p.Args.Text("report"), true)
	case p.Args.Has("path"):
		// A reading's cursor may go on into the file that it began. Saving refuses any other.
		goesOn := p.Tool.Is(broker.Read{}) && p.Args.Has("cursor")
		p.Args["path"], err = r.Writable(p.Args.Text("path"), p.Args.Has("overwrite") || goesOn)
	case p.Args.Has("paths"):
		p.Args["paths"], err = uploadable(r, p.Args.list("paths"))
	case p.Args.Has("params"):
		params := p.Args["params"].(json.RawMessage)
		switch p.Args.Text("method") {
		case "DOM.setFileInputFiles":
			p.Args["params"], err = checkFilesAt(r, params, "files")
		case "Input.dispatchDragEvent":
			p.Args["params"], err = checkFilesAt(r, params, "data", "files")
		}
	}
	return err
}

// checkFilesAt checks the list of paths under those keys. It writes the JSON anew, so that a
// doubled key cannot show the browser another list than the one that was checked.
func checkFilesAt(r *files.Rules, value json.RawMessage, keys ...string) (json.RawMessage, error) {
	if len(keys) == 0 {
		if !bytes.HasPrefix(value, []byte("[")) {
			return nil, badArgument("files must be an array of paths, not %s.", excerpt(value))
		}
		paths, err := pathsParam("files").coerce(value, "files")
		if err != nil {
			return nil, err
		}
		checked, err := uploadable(r, paths.([]any))
		if err != nil {
			return nil, err
		}
		return marshal(checked)
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		return nil, badArgument("params needs an object that holds %s, not %s.", keys[0], excerpt(value))
	}
	if inner, ok := members[keys[0]]; ok {
		checked, err := checkFilesAt(r, inner, keys[1:]...)
		if err != nil {
			return nil, err
		}
		members[keys[0]] = checked
	}
	return marshal(members)
}

func uploadable(r *files.Rules, given []any) ([]string, error) {
	names := make([]string, len(given))
	for i, item := range given {
		names[i] = item.(string)
	}
	return r.Uploadable(names)
}

// SaveFile writes the file of a host's result to the call's path, and says so in the result.
func (p *Plan) SaveFile(result broker.Result) (broker.Result, error) {
	if file := result.File; file != nil && file.Replaces != "" {
		path, err := p.files.Writable(file.Replaces, true)
		if err != nil {
			return broker.Result{}, err
		}
		p.Args["path"], p.Args["overwrite"] = path, true
	}
	if result.File == nil || !p.Args.Has("path") {
		return result, nil
	}
	saved, err := files.Save(p.Args.Text("path"), result.File, p.Args.Has("overwrite"))
	if err != nil {
		return broker.Result{}, err
	}
	result.Body = strings.TrimPrefix(result.Body+"\n"+saved, "\n")
	return result, nil
}
