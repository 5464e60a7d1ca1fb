package main

import (
	"fmt"
	"regexp"
)

const (
	oursName  = "ours"
	floorName = "cdp"
)

// product is one column of the table.
type product struct {
	name, title string
	// command starts its MCP server. The floor has none.
	command func(*stage) command
	// drive connects to the stage's tab.
	drive func(*stage, command) driver
}

func allProducts() []product {
	return []product{
		{oursName, "Yandex Browser MCP", oursCommand, driveOurs},
		{"playwright", "Playwright MCP", playwrightCommand, drivePlaywright},
		{"devtools", "Chrome DevTools MCP", devtoolsCommand, driveDevtools},
		{"agent-browser", "agent-browser", agentBrowserCommand, driveAgentBrowser},
		{floorName, "Raw CDP", nil, driveFloor},
	}
}

// driver does each measured step in the quickest way that a product's tools allow.
type driver interface {
	navigate(url string)
	snapshot() string
	// ref finds a control in a snapshot.
	ref(snapshot, role, name string) string
	click(ref string)
	// typeKeys types into a field that already has the focus.
	typeKeys(ref, text string)
	evaluate(expression string) string
	screenshot() string
}

// agent is a driver that is an MCP server. Each job returns the text in which the agent sees that it worked.
type agent interface {
	driver
	// processes are the ids of all that it runs, apart from the browser.
	processes() []int
	commentJob() string
	formJob() string
	rowJob() string
	triageJob() string
	recordsJob() string
}

// versatile is an agent with a second way to do the jobs. The better figure of the two counts, for each measure.
type versatile interface {
	otherWay() agent
}

// pager is a driver whose snapshot is only the start of a long page.
type pager interface {
	wholePage() string
}

// capture returns the first group of a pattern in a product's answer.
func (s *stage) capture(text, pattern string, args ...any) string {
	pattern = fmt.Sprintf(pattern, args...)
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if !s.expect(match != nil, "%s is not in %.300q", pattern, text) {
		return ""
	}
	return match[1]
}
