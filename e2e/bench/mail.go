package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// The mail application's lists have a page of rows each, of which a job changes every fifth.
const (
	mailRows     = 50
	mailStride   = 5
	listSelector = "#list"
	firstLetter  = "li:nth-child(2)"
	firstContact = "tr:nth-child(3)"
	cityField    = "City"
	newCity      = "Kazan"
)

type letter struct{ From, Subject, Date string }

type contact struct{ Name, Email, City, Note string }

// verdict is the button to press in a letter's row.
type verdict struct{ subject, button string }

func letterAt(row int) letter {
	senders := []string{"Accounts", "Warehouse", "Legal", "Support desk", "Travel office", "Newsletter", "Sales"}
	subjects := []string{
		"Invoice %d is due on Friday", "Delivery %d has left the depot", "Please sign contract %d", "Ticket %d needs your answer",
		"Booking %d: your tickets", "Weekly digest number %d", "Offer %d for the new office", "Minutes of meeting %d",
	}
	return letter{senders[row%len(senders)], fmt.Sprintf(subjects[row%len(subjects)], 100+row), fmt.Sprintf("%d Mar", 28-row/2)}
}

func contactAt(row int) contact {
	cities := []string{"Omsk", "Perm", "Tver", "Samara", "Tula", "Sochi"}
	notes := []string{"Prefers calls", "Pays by card", "Met at the fair", "Asks for paper invoices"}
	if row%mailStride == 1 {
		notes = []string{"Moved to Kazan", "Now at the Tatarstan branch", "Relocated in May"}
	}
	return contact{fmt.Sprint("Client ", 100+row), fmt.Sprintf("c%d@example.com", 100+row), cities[row%len(cities)], notes[row%len(notes)]}
}

func mailPage() string {
	var letters []letter
	var contacts []contact
	for row := range mailRows {
		letters, contacts = append(letters, letterAt(row)), append(contacts, contactAt(row))
	}
	data, _ := json.Marshal(object{"letters": letters, "contacts": contacts})
	return strings.Replace(pageFile("mail"), "/* data */", string(data), 1)
}

// verdicts stars four letters and archives six, the last among them.
func verdicts() (all []verdict) {
	for row := 1; row < mailRows; row += mailStride {
		button := "Archive"
		if len(all)%3 == 0 && len(all) < 9 || len(all) == 7 {
			button = "Star"
		}
		all = append(all, verdict{letterAt(row).Subject, button})
	}
	return all
}

func movedContacts() (names []string) {
	for row := 1; row < mailRows; row += mailStride {
		names = append(names, contactAt(row).Name)
	}
	return names
}

func mailJobs() []job {
	var triaged, moved []string
	for _, v := range verdicts() {
		triaged = append(triaged, strings.ToLower(v.button)+" "+v.subject)
	}
	for _, name := range movedContacts() {
		moved = append(moved, name+" "+newCity)
	}
	return []job{
		{"triage", "/mail", agent.triageJob, strings.Join(triaged, "|"), "Letter archived", true},
		{"records", "/mail?contacts", agent.recordsJob, strings.Join(moved, "|"), "Contact saved", true},
	}
}

// readList reads the list as text, and the controls of the job's first row.
func (d *ours) readList(firstRow string) string {
	return d.call("browser_batch", object{"steps": []object{
		{"tool": "browser_read", "args": object{"target": listSelector, "format": "text"}},
		{"tool": "browser_snapshot", "args": object{"target": firstRow}},
	}})
}

func clickStep(button, row string) object {
	return object{"tool": "browser_click", "args": object{"target": fmt.Sprintf("button %q in %q", button, row)}}
}

func (d *ours) triageJob() string {
	d.ref(d.readList(firstLetter), "button", "Archive")
	var steps []object
	for _, v := range verdicts() {
		steps = append(steps, clickStep(v.button, v.subject))
	}
	return d.call("browser_batch", object{"steps": steps})
}

func (d *ours) recordsJob() string {
	edit := d.ref(d.readList(firstContact), "button", "Edit")
	d.ref(d.call("browser_click", object{"target": edit}), "textbox", cityField)
	var steps []object
	for i, name := range movedContacts() {
		if i > 0 {
			steps = append(steps, clickStep("Edit", name))
		}
		steps = append(steps, object{"tool": "browser_type", "args": object{"target": "text=" + cityField, "text": newCity, "replace": true, "submit": true}})
	}
	return d.call("browser_batch", object{"steps": steps})
}

// triageJob names each button by a selector, because a redraw ends its refs. It has no tool that reads plain text.
func (d playwright) triageJob() string {
	d.call("browser_snapshot", object{"target": listSelector})
	for _, v := range verdicts() {
		d.click(fmt.Sprintf(`li:has-text('%s') [aria-label=%s]`, v.subject, v.button))
	}
	return d.status()
}

func (d playwright) recordsJob() string {
	d.call("browser_snapshot", object{"target": listSelector})
	for i, name := range movedContacts() {
		d.click(fmt.Sprintf(`tr:has-text('%s') button`, name))
		if i == 0 {
			d.ref(d.call("browser_snapshot", object{"target": "form"}), "textbox", cityField)
		}
		d.call("browser_type", object{"target": "[name=" + cityField + "]", "text": newCity, "submit": true})
	}
	return d.status()
}

// triageJob needs a snapshot after each redraw, since only a uid can name a button.
func (d *devtools) triageJob() string {
	inbox := d.snapshot()
	for _, v := range verdicts() {
		pattern := `(?s)"%s".*?uid=(\S+) button "Archive"`
		if v.button == "Star" {
			pattern = `uid=(\S+) button "Star".*\n.*\n.*link "%s"`
		}
		inbox = d.clickAndLook(d.capture(inbox, pattern, v.subject))
	}
	return inbox
}

func (d *devtools) recordsJob() string {
	book := d.snapshot()
	for _, name := range movedContacts() {
		editor := d.clickAndLook(d.capture(book, `(?s)"%s".*?uid=(\S+) button "Edit"`, name))
		d.onPage("fill", object{"uid": d.ref(editor, "textbox", cityField), "value": newCity})
		book = d.onPage("press_key", object{"key": "Enter", "includeSnapshot": true})
	}
	return book
}

func (d agentBrowser) readList(firstRow string) {
	d.run([]string{"get", "text", listSelector}, []string{"snapshot", "-i", "-s", firstRow})
}

func (d agentBrowser) triageJob() string {
	d.readList(firstLetter)
	var commands [][]string
	for _, v := range verdicts() {
		commands = append(commands, []string{"click", fmt.Sprintf(`xpath=//li[contains(.,'%s')]/*[@aria-label='%s']`, v.subject, v.button)})
	}
	return d.runAndReadStatus(commands...)
}

func (d agentBrowser) recordsJob() string {
	d.readList(firstContact)
	var commands [][]string
	for i, name := range movedContacts() {
		edit := []string{"click", fmt.Sprintf(`xpath=//tr[contains(.,'%s')]//button`, name)}
		if i == 0 {
			d.run(edit, []string{"snapshot", "-i", "-s", "form"})
		} else {
			commands = append(commands, edit)
		}
		commands = append(commands, []string{"fill", "[name=" + cityField + "]", newCity}, []string{"press", "Enter"})
	}
	return d.runAndReadStatus(commands...)
}
