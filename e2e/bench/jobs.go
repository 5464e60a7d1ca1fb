package main

import "strings"

// What the jobs enter, and where.
const (
	commentField  = "Комментарий"
	commentButton = "Сохранить"
	comment       = "Перезвонить завтра"

	orderButton = "Place order"

	editedRow   = 4321
	amountField = "New amount"
	amount      = "199.90"

	// statusSelector is granted to the peers, which spares them a snapshot to see the outcome.
	statusSelector = "#status"
)

type field struct{ role, name, value string }

func orderFields() []field {
	return []field{
		{"textbox", "First name", "Test"},
		{"textbox", "Last name", "Buyer"},
		{"textbox", "Email", "buyer@example.com"},
		{"textbox", "Phone", "+7 900 000-00-00"},
		{"textbox", "Company", "Example"},
		{"textbox", "Street", "1 Main Street"},
		{"textbox", "City", "Kazan"},
		{"combobox", "Delivery", "Courier"},
		{"textbox", "Notes", "Ring twice"},
		{"checkbox", "Gift wrap", "true"},
	}
}

// job is a whole task. It is done when the site has saved the right thing and the agent has seen the page say so.
type job struct {
	name, path          string
	do                  func(agent) string
	saved, confirmation string
	large               bool
}

func allJobs() []job {
	var order []string
	for _, field := range orderFields() {
		order = append(order, strings.Replace(field.value, "true", "on", 1))
	}
	return append([]job{
		{"comment", "/crm", agent.commentJob, comment, "Запись обновлена", false},
		{"order", "/form", agent.formJob, strings.Join(order, "|"), "Order accepted", false},
		{"row", tablePage(tableRows).path, agent.rowJob, orderName(editedRow) + "|" + amount, "Amount updated", true},
	}, mailJobs()...)
}

func (t trial) measureJob(a agent, j job) {
	repeats := t.samples(3)
	if j.large {
		repeats = t.samples(1)
	}
	for range repeats {
		cost := t.doJob(a, j)
		if a, ok := a.(versatile); ok {
			other := t.doJob(a.otherWay(), j)
			cost.calls, cost.elapsed = min(cost.calls, other.calls), min(cost.elapsed, other.elapsed)
			if len(other.text) < len(cost.text) {
				cost.text = other.text
			}
		}
		t.record("job calls", j.name, float64(cost.calls))
		t.recordTokens("job tokens", j.name, cost.text)
		t.recordTime("job time", j.name, cost.elapsed)
	}
}

func (t trial) doJob(a agent, j job) meter {
	t.site.saved.Store("")
	t.load(j.path)
	cost := t.metered(func() { t.expectText(j.do(a), j.confirmation) })
	t.expect(t.site.saved.Load() == j.saved, "the site saved %q, not %q", t.site.saved.Load(), j.saved)
	return cost
}
