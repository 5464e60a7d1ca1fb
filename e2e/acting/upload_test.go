package acting

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const uploads = `<script>
		window.got = [];
		window.take = (files) => got.push(...[...files].map(async (file) => [file.name, file.type, file.size, (await file.text()).slice(-5)].join()));
		window.choose = () => Object.assign(document.createElement("input"), {type: "file", onchange() { take(this.files) }}).click();
	</script>
	<input id=plain type=file onchange="take(this.files)">
	<input id=unseen type=file multiple hidden onchange="take(this.files)"><label id=label for=unseen>Прикрепить</label>
	<button id=opener onclick="choose()">Выбрать</button>
	<button id=late onclick="setTimeout(choose, 100)">Позже</button>
	<div id=zone style="padding:40px" ondragover="return false" ondrop="take(event.dataTransfer.files); return false">Перетащите сюда</div>
	<p id=nothing>Просто текст</p>`

const received = "Promise.all(got.splice(0))"

func writeFile(t *testing.T, w *harness.World, name, content string) string {
	t.Helper()
	path := filepath.Join(w.WorkDir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkEveryKindOfUpload(t *testing.T, w *harness.World) {
	t.Helper()
	tab := w.OpenHTML(uploads)
	invoice, large := writeFile(t, w, "счёт 81.txt", "итого"), writeFile(t, w, "scan.pdf", strings.Repeat("a", 3<<20)+"%%EOF")
	for _, target := range []string{"#plain", "#unseen", "#label", "#opener", "#late", "#zone"} {
		tab.Eval(`unseen.value = ""`)
		tab.Call("browser_upload", args{"target": target, "paths": list{invoice}})
		tab.Expect(received, list{"счёт 81.txt,text/plain,10,итого"})
	}
	tab.Call("browser_upload", args{"target": "#unseen", "paths": list{large, invoice}})
	tab.Expect(received, list{"scan.pdf,application/pdf,3145733,%%EOF", "счёт 81.txt,text/plain,10,итого"})

	inner := harness.CrossSite(w.Site.Page(uploads))
	outer := w.OpenHTML(iframe(inner, "width:600px;height:400px"))
	for _, target := range []string{"#plain", "#opener", "#zone"} {
		outer.Call("browser_upload", args{"target": target, "paths": list{invoice}})
		w.Find(inner).Expect(received, list{"счёт 81.txt,text/plain,10,итого"})
	}
}

func TestUploadReachesInputsChoosersAndDropZones(t *testing.T) {
	checkEveryKindOfUpload(t, harness.New(t))
}

func TestUploadWorksWithTheExtensionsFileAccessOff(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	const allowed = "chrome.extension.isAllowedFileSchemeAccess()"
	if inWorker(t, w, allowed) == true {
		before := w.Host().PID
		w.Open("chrome://extensions").Eval(`chrome.developerPrivate.getExtensionsInfo().then((all) =>
			chrome.developerPrivate.updateExtensionConfiguration({extensionId: all.find((one) => one.location === "UNPACKED").id, fileAccess: false}))`)
		harness.Eventually(t, func() error {
			if w.Host().PID == before {
				return os.ErrExist
			}
			return nil
		})
	}
	if inWorker(t, w, allowed) != false {
		t.Fatal("file access is still on")
	}
	checkEveryKindOfUpload(t, w)
}

func TestABadUploadGivesThePageNothing(t *testing.T) {
	w, tab := open(t, uploads)
	file := writeFile(t, w, "a.txt", "a")
	for _, bad := range []args{
		{"target": "#opener", "paths": list{file, filepath.Join(w.WorkDir, "missing.txt")}},
		{"target": "#opener", "paths": list{w.WorkDir}},
		{"target": "#plain", "paths": list{file, file}},
	} {
		if !tab.Try("browser_upload", bad).IsError {
			t.Errorf("%v was accepted", bad)
		}
	}
	tab.Expect("events.length", 0)
	tab.Fail(broker.NotActionable, "browser_upload", args{"target": "#nothing", "paths": list{file}})
	tab.Expect("got.length", 0)
}

// A headless browser cancels a chooser that nobody intercepts, which the page can see.
func TestThePersonsOwnChooserIsNotIntercepted(t *testing.T) {
	w, tab := open(t, uploads)
	tab.Call("browser_upload", args{"target": "#opener", "paths": list{writeFile(t, w, "a.txt", "a")}})
	// The upload does not wait for its interception to end. A later command to the page is answered after that.
	tab.Call("browser_evaluate", args{"expression": `void (plain.oncancel = () => { window.shown = true })`})
	tab.CDP("Runtime.evaluate", args{"expression": "plain.click()", "userGesture": true}, nil)
	tab.WaitFor("window.shown")
}

func TestAClickThatOpensAChooserPointsToUpload(t *testing.T) {
	_, tab := open(t, uploads)
	harness.Contains(t, tab.Call("browser_click", args{"target": "#opener"}), "browser_upload")
}
