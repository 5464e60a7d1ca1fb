// Package corpus runs small pages through the built binary. A new fault is one more file under testdata.
//
// A page opens with a comment that holds its steps, one to a line:
//
//	<!--
//	# Why the page is here.
//	click #cell
//	fill combobox "Город" <- Тула
//	and  textbox "Улица" <- Мира
//	says filled 2 fields
//	page model() => {"city": "Тула", "street": "Мира"}
//	-->
//
// These call a tool, which must succeed unless the next line is `fails`:
//
//	TOOL {JSON}           browser_TOOL with those arguments
//	TOOL TARGET           the same with a target alone, or with nothing
//	fill TARGET <- VALUE  each `and` line after it adds a field; a value in double quotes is a JSON string
//
// These check the last answer:
//
//	fails CODE            it is that error
//	says TEXT             it has the text; \n is a line break
//	lacks TEXT            it does not
//
// These go around the product, except for the snapshot that `ref` takes:
//
//	page JS => JSON       the expression has that value now
//	saved JSON            the bodies of the requests to /save so far, as a list
//	run JS                runs a statement
//	until JS              waits until the expression is truthy
//	ref NAME ROLE "TEXT"  $NAME is from now on that control's ref; a number after it picks among several, from 1
//	open [?QUERY]         loads the page afresh
//
// Other files of the page's folder are served beside it, and node_modules at /npm/. /slow answers late.
// Run one page with `go test ./e2e/corpus -run /fields/same-hash`.
package corpus

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

func TestCorpus(t *testing.T) {
	folders, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			pages, _ := filepath.Glob(filepath.Join("testdata", folder.Name(), "*.html"))
			for _, page := range pages {
				t.Run(strings.TrimSuffix(filepath.Base(page), ".html"), func(t *testing.T) { runPage(t, page) })
			}
		})
	}
}

type step struct{ verb, rest string }

// run is one page on its way through its steps.
type run struct {
	*testing.T
	world  *harness.World
	tab    *harness.Tab
	url    string
	steps  []step
	refs   map[string]string
	answer string
	checks int

	savedLock sync.Mutex
	saved     []string
}

func runPage(t *testing.T, file string) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	header, html, _ := strings.Cut(strings.TrimPrefix(string(source), "<!--"), "\n-->")
	r := &run{T: t, world: harness.New(t), refs: map[string]string{}, saved: []string{}}
	for line := range strings.Lines(header) {
		if verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb != "" && verb != "#" {
			r.steps = append(r.steps, step{verb, strings.TrimSpace(rest)})
		}
	}
	r.world.Site.Handle("/case/", http.StripPrefix("/case/", http.FileServer(http.Dir(filepath.Dir(file)))))
	r.world.Site.HandleFunc("/save", r.save)
	r.world.Site.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(400 * time.Millisecond) })
	r.url = r.world.Site.PageAt("/case/page", html)
	if len(r.steps) > 0 && r.steps[0].verb != "open" {
		r.open("")
	}
	for len(r.steps) > 0 {
		r.do(r.next())
	}
	if r.checks == 0 {
		t.Error("the page's steps check nothing")
	}
}

func (r *run) save(_ http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.savedLock.Lock()
	defer r.savedLock.Unlock()
	r.saved = append(r.saved, string(body))
}

func (r *run) open(query string) {
	if r.tab != nil {
		r.tab.Close()
	}
	r.tab = r.world.Open(r.url + query)
}

var variable = regexp.MustCompile(`\$\w+`)

func (r *run) next() step {
	s := r.steps[0]
	r.steps = r.steps[1:]
	s.rest = variable.ReplaceAllStringFunc(s.rest, func(name string) string {
		if ref, known := r.refs[name[1:]]; known {
			return ref
		}
		return name
	})
	return s
}

func (r *run) nextIs(verb string) bool { return len(r.steps) > 0 && r.steps[0].verb == verb }

func (r *run) do(s step) {
	switch s.verb {
	case "open":
		r.open(s.rest)
	case "run":
		r.tab.Leave(s.rest)
	case "until":
		r.tab.WaitFor(s.rest)
	case "ref":
		r.takeRef(s.rest)
	case "says", "lacks", "page", "saved":
		r.check(s)
	default:
		r.call("browser_"+s.verb, r.arguments(s))
	}
}

func (r *run) check(s step) {
	r.checks++
	switch text := strings.ReplaceAll(s.rest, `\n`, "\n"); s.verb {
	case "says":
		harness.Contains(r.T, r.answer, text)
	case "lacks":
		harness.Lacks(r.T, r.answer, text)
	case "page":
		arrow := strings.LastIndex(s.rest, " => ")
		if arrow < 0 {
			r.Fatalf("page %s: no => in it", s.rest)
		}
		r.tab.Expect(s.rest[:arrow], decode[any](r, s.rest[arrow+len(" => "):]))
	case "saved":
		r.savedLock.Lock()
		defer r.savedLock.Unlock()
		if got, want := harness.JSON(r.saved), harness.JSON(decode[[]string](r, s.rest)); got != want {
			r.Errorf("the site got %s, want %s", got, want)
		}
	}
}

func (r *run) call(tool string, args harness.Args) {
	if r.nextIs("fails") {
		r.checks++
		r.answer = r.tab.Fail(broker.Code(r.next().rest), tool, args)
	} else {
		r.answer = r.tab.Call(tool, args)
	}
}

func (r *run) arguments(s step) harness.Args {
	switch {
	case s.rest == "":
		return nil
	case strings.HasPrefix(s.rest, "{"):
		return decode[harness.Args](r, s.rest)
	case s.verb != "fill":
		return harness.Args{"target": s.rest}
	}
	fields := []harness.Args{r.field(s.rest)}
	for r.nextIs("and") {
		fields = append(fields, r.field(r.next().rest))
	}
	return harness.Args{"fields": fields}
}

func (r *run) field(line string) harness.Args {
	target, value, found := strings.Cut(line, " <-")
	if !found {
		r.Fatalf("%s: no <- in it", line)
	}
	if value = strings.TrimSpace(value); strings.HasPrefix(value, `"`) {
		value = decode[string](r, value)
	}
	return harness.Args{"target": target, "value": value}
}

var refLine = regexp.MustCompile(`^(\w+) (\w+ ".*")(?: (\d+))?$`)

func (r *run) takeRef(line string) {
	parts := refLine.FindStringSubmatch(line)
	if parts == nil {
		r.Fatalf(`ref %s: want NAME ROLE "TEXT"`, line)
	}
	place, _ := strconv.Atoi(parts[3])
	place = max(place, 1)
	snapshot := r.tab.Call("browser_snapshot", nil)
	found := regexp.MustCompile(regexp.QuoteMeta(parts[2])+`[^\[\n]*\[(e\d+)\]`).FindAllStringSubmatch(snapshot, -1)
	if len(found) < place {
		r.Fatalf("ref %s: the snapshot has %d of them", line, len(found))
	}
	r.refs[parts[1]] = found[place-1][1]
}

func decode[T any](r *run, text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		r.Fatalf("%s: %v", text, err)
	}
	return value
}
