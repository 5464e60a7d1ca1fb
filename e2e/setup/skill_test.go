package setup

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// crm is the site of the skill's examples.
type crm struct {
	url     string
	mu      sync.Mutex
	clients []string
}

func newCRM(t *testing.T, site *harness.Site) *crm {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("testdata", "crm.html"))
	must(t, err)
	c := &crm{url: site.Page(string(page))}
	site.HandleFunc("POST /clients", func(_ http.ResponseWriter, r *http.Request) {
		client, _ := io.ReadAll(r.Body)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.clients = append(c.clients, string(client))
	})
	return c
}

func (c *crm) expect(t *testing.T, want string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if got := strings.Join(c.clients, "; "); got != want {
		t.Errorf("the site has %q, want %q", got, want)
	}
}

// followSkill makes each call that the skill shows, as it stands, and checks what the site got.
func (c *crm) followSkill(t *testing.T, skill string, agent *harness.Client, workDir string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(workDir, "clients.csv"), []byte("Name,City\nBirch,Tula\nCedar,Kazan\n"), 0o600))
	answers, tab := map[string]string{}, 0
	for _, example := range regexp.MustCompile(`(?m)^(browser_\w+) (.*)$`).FindAllStringSubmatch(skill, -1) {
		var args harness.Args
		must(t, json.Unmarshal([]byte(example[2]), &args))
		if tab != 0 {
			args["tabId"], tab = tab, 0
		}
		answer := agent.Call(example[1], args)
		answers[example[1]] += answer
		if example[1] == "browser_tabs" {
			must(t, json.Unmarshal([]byte(regexp.MustCompile(`(?m)^\d+`).FindString(answer)), &tab))
		}
	}
	harness.Contains(t, answers["browser_find"], "INV-81")
	harness.Contains(t, answers["browser_snapshot"], `combobox "City"`)
	harness.Contains(t, answers["browser_read"], "INV-80,100", "INV-81,1500")
	harness.Contains(t, answers["browser_routine"], "2 of 2 rows done")
	c.expect(t, "Acme,Kazan,on; Birch,Tula; Cedar,Kazan")
}

func TestTheSkillsExamplesWork(t *testing.T) {
	w := harness.New(t)
	site := newCRM(t, w.Site)
	tab := w.Open(site.url)
	site.followSkill(t, run(t, 0, w.Command(t, "skill")), w.Agent(), w.WorkDir)
	tab.Expect(`[...document.querySelectorAll("td input")].map((cell) => cell.value).join()`, "100,1500")
}

func TestAClientAloneCanBeTakenBack(t *testing.T) {
	account := newAccount(t)
	skill := filepath.Join(account.Dir, ".cursor", "skills", "yandex-browser", "SKILL.md")
	harness.Contains(t, run(t, 0, account.Command(t, "install", "--user-data-dir", "profile", "--client", "cursor")), skill)
	expectFile(t, skill, []byte(run(t, 0, account.Command(t, "skill"))))
	harness.Contains(t, run(t, 1, account.Command(t, "uninstall", "--client", "")), "unknown client")
	harness.Contains(t, run(t, 0, account.Command(t, "uninstall", "--client", "cursor")), skill, "All else stays installed")
	harness.Contains(t, run(t, 0, account.Command(t, "uninstall", "--client", "cursor")), "Nothing was taken from cursor")
	harness.Contains(t, run(t, 0, account.Command(t, "uninstall")), account.Home.Binary())
}
