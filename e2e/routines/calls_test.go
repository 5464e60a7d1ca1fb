package routines

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestARedoThatOutlastsACallIsNotBegunAgainByTheNext(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps)
	rows := c.rows("А;1", "Б;2")
	c.run(args{"rows": rows})
	for range 2 {
		c.run(args{"rows": rows, "redo": "all", "timeoutMs": 1})
	}
	c.expect("А;1", "Б;2", "А;1", "Б;2")

	rows = c.rows("А;1", "Б;2", "В;3")
	for range 2 {
		c.run(args{"rows": rows, "redo": 2, "timeoutMs": 1})
	}
	c.expect("А;1", "Б;2", "А;1", "Б;2", "А;1", "В;3")
}

func TestAPacedRunEndsWhenItsPauseWouldOutlastTheCall(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps)
	answer := c.run(args{"rows": c.rows("А;1", "Б;2"), "pauseMs": 30000, "timeoutMs": 20000})
	harness.Contains(t, answer, "1 of 2 rows done, 1 to go", "call again")
	c.expect("А;1")
}
