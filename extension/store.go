package extension

import (
	"encoding/json"
	"io/fs"
)

// StoreFile returns a file as a store's copy has it.
func StoreFile(name string) ([]byte, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil || name != "manifest.json" && name != "host.json" {
		return content, err
	}
	var fields map[string]any
	if err := json.Unmarshal(content, &fields); err != nil {
		return nil, err
	}
	if name == "manifest.json" {
		// A store gives a new extension a key of its own, and refuses ours.
		delete(fields, "key")
	} else {
		// A store requires consent before any page is handled.
		fields["firstRun"] = "ask"
	}
	return json.MarshalIndent(fields, "", "  ")
}
