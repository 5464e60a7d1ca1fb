// Package office tests the extension's page of routines, as a person works it.
package office

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
)

var pictures = flag.String("office.pictures", "", "save a picture of each state of the page into this folder, light and dark")

func TestMain(m *testing.M) {
	document.ServeIfChild()
	harness.Main(m)
}

type args = harness.Args

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// desk is the page of routines, in a browser of the test's own.
type desk struct {
	harness.Person
	t *testing.T
	w *harness.World
}

func openDesk(t *testing.T, w *harness.World) desk {
	t.Helper()
	d := desk{harness.Person{Tab: w.Open(harness.ExtensionURL + "pages/routines.html")}, t, w}
	d.WaitFor(`!document.querySelector("#new").disabled && document.querySelector("section:not([hidden])")`)
	return d
}

func (d desk) front() { d.CDP("Page.bringToFront", nil, nil) }

// record has the job shown in a tab, and returns once its steps are on the page.
func (d desk) record(tab *harness.Tab, job func(harness.Person)) {
	d.t.Helper()
	window := d.beginRecording(tab)
	d.WaitFor(`!document.querySelector("#recording-pane").hidden`)
	d.picture("recording")
	tab.CDP("Page.bringToFront", nil, nil)
	job(harness.Person{Tab: tab})
	window.MouseUp(window.MouseDown("#done"))
	d.WaitFor(`!document.querySelector("#draft-pane").hidden`)
}

func (d desk) file(name, content string) string {
	path := filepath.Join(d.t.TempDir(), name)
	must(d.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// steps are the sentences of a list, each with its choice of a column.
func (d desk) steps(list string) string {
	return d.Text(`[...document.querySelectorAll("` + list + ` li")].map((item) =>
		[item.querySelector("span").firstChild.data, item.querySelector("select")?.selectedOptions[0].text ?? []].flat().join(": ")).join("\n")`)
}

// save gives the draft its file, and saves it as the page suggests.
func (d desk) save(file string) {
	d.t.Helper()
	d.GiveFile("#draft-file", file)
	d.WaitText("#draft-file-name", filepath.Base(file))
	d.picture("draft")
	d.t.Log(d.steps("#draft-steps"))
	d.Click("#save-draft")
	d.WaitFor(`document.querySelector("#counts li") || document.querySelector("#problem").innerText`)
	if problem := d.Text(`document.querySelector("#problem").innerText`); problem != "" {
		d.t.Fatal(problem)
	}
}

// await waits for the end of a run, and for those counts of rows.
func (d desk) await(counts string) {
	d.t.Helper()
	harness.EventuallyWithin(d.t, runPatience, func() error {
		return d.differs(`document.querySelector("#running").hidden && [...document.querySelectorAll("#counts li")].map((item) => item.innerText).join(", ")`, counts)
	})
}

// picture also holds that nothing sticks out of the window, and that no words are missing.
func (d desk) picture(state string) {
	d.t.Helper()
	d.Expect(`document.documentElement.scrollWidth <= innerWidth`, true)
	d.Expect(`[...document.querySelectorAll("[data-message]")].filter((node) => !node.textContent).length`, 0)
	if *pictures == "" {
		return
	}
	d.front()
	for _, scheme := range []string{"dark", "light"} {
		d.CDP("Emulation.setEmulatedMedia", args{"features": []args{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		var shot struct{ Data string }
		d.CDP("Page.captureScreenshot", nil, &shot)
		data, err := base64.StdEncoding.DecodeString(shot.Data)
		must(d.t, err)
		must(d.t, os.WriteFile(filepath.Join(*pictures, state+"-"+d.Text("document.documentElement.lang")+"-"+scheme+".png"), data, 0o600))
	}
}

const runPatience = time.Minute

func (d desk) differs(expression, want string) error {
	if got := fmt.Sprint(d.Eval(expression)); got != want {
		return fmt.Errorf("got %s, want %s; the page says:\n%.1500s", got, want, d.Text(`document.querySelector("main").innerText`))
	}
	return nil
}
