package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// demoRows has one row that the CRM refuses.
const demoRows = `Название;ИНН
ООО Ромашка;0100000001
ООО Василёк;0100000002
ООО Лютик;123
ООО Клевер;0100000004
`

// doRowsJob enters the first row of a file by hand, saves that as a routine, and runs it for the others.
func (d demo) doRowsJob(ctx context.Context, agent *agent, folder string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	file := filepath.Join(folder, "клиенты.csv")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(file, []byte(demoRows), 0o600)); err != nil {
		return err
	}
	crm := &clientList{}
	address, stop, err := serveLocally(crm.site())
	if err != nil {
		return err
	}
	defer stop()

	fmt.Fprintf(d.out, "\nThe next job: enter these clients. The agent does the first, and a routine does the rest.\n\n%s", demoRows)
	if _, err := d.show(ctx, agent, "browser_navigate", arguments{"url": address}); err != nil {
		return err
	}
	form, err := d.show(ctx, agent, "browser_snapshot", arguments{})
	if err != nil {
		return err
	}
	name, nameErr := form.ref("textbox", "Название")
	inn, innErr := form.ref("textbox", "ИНН")
	button, buttonErr := form.ref("button", "Добавить")
	if err := errors.Join(nameErr, innErr, buttonErr); err != nil {
		return err
	}
	for _, call := range []toolCall{
		{"browser_fill", arguments{"fields": []arguments{{"target": name, "value": "ООО Ромашка"}, {"target": inn, "value": "0100000001"}}}},
		{"browser_click", arguments{"target": button}},
		{"browser_routine", arguments{
			"action": "save", "name": "Клиенты", "last": 2, "values": arguments{"Название": "ООО Ромашка", "ИНН": "0100000001"},
			"steps": []arguments{{"tool": "browser_wait", "args": arguments{"text": "Клиент добавлен"}}},
		}},
		{"browser_routine", arguments{"action": "run", "name": "Клиенты", "rows": file}},
	} {
		if _, err := d.show(ctx, agent, call.tool, call.args); err != nil {
			return err
		}
	}

	crm.mu.Lock()
	defer crm.mu.Unlock()
	if !slices.Equal(crm.names, []string{"ООО Ромашка", "ООО Василёк", "ООО Клевер"}) {
		return fmt.Errorf("the CRM has the wrong clients: %q", crm.names)
	}
	fmt.Fprintf(d.out, "\nThe CRM has each good row once: %s\n", strings.Join(crm.names, ", "))
	return nil
}

// clientList is the demo CRM's record.
type clientList struct {
	mu    sync.Mutex
	names []string
}

func (l *clientList) site() http.Handler {
	site := http.NewServeMux()
	site.Handle("GET /{$}", pageHandler("clients.html"))
	site.HandleFunc("POST /clients", func(w http.ResponseWriter, r *http.Request) {
		if len(r.FormValue("inn")) != 10 {
			http.Error(w, "В ИНН должно быть 10 цифр", http.StatusUnprocessableEntity)
			return
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.names = append(l.names, r.FormValue("name"))
	})
	return site
}
