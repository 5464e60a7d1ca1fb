package office

import (
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/sentence"
	"yandex-browser-mcp/internal/table"
)

// shown takes each field as name=value.
func shown(said string, fields ...string) *draft {
	var fill broker.Fill
	for _, field := range fields {
		name, text, _ := strings.Cut(field, "=")
		fill.Fields = append(fill.Fields, broker.Field{Target: fmt.Sprintf("textbox %q", name), Value: text})
	}
	step := broker.PastStep{Step: broker.Step{Tool: fill.Tool(), Args: template.Encode(fill, "")}}
	step.Messages = []broker.Message{{Kind: broker.MessageConfirmation, Text: said}}
	return newDraft([]broker.PastCall{{Steps: []broker.PastStep{step}}})
}

func TestWhatWasTypedIsMatchedToColumnsByMeaning(t *testing.T) {
	for _, c := range []struct {
		rows   string
		fields []string
		want   string
	}{
		{"Имя|Сумма|Дата;Анна|7|2026-03-01;Пётр|1 500,50|2026-03-04", []string{"Кому=Пётр", "Срок=04.03.2026", "Итог=1500.5", "Склад=Первый"}, "[Имя Дата Сумма ] [3] "},
		{"Отправитель|Получатель;Анна|Анна", []string{"Получатель=Анна", "Отправитель=Анна"}, "[Получатель Отправитель] [2] "},
		{"Номер|Товар;С-1|Болт;С-1|Гайка;С-2|Болт", []string{"№=С-1", "Что=Болт", "Что=Гайка"}, "[Номер Товар Товар] [2 3] Номер"},
		{"Имя|ИНН;Анна|0201234009", []string{"Имя=Анна", "Заметка=ИНН 0201234009"}, "[Имя ИНН] [2] "},
		{"Имя|Город;Анна|Тула", []string{"Имя=Пётр"}, "[] [] "},
	} {
		var rows [][]string
		for line := range strings.SplitSeq(c.rows, ";") {
			rows = append(rows, strings.Split(line, "|"))
		}
		d, columns := shown("", c.fields...), []string{}
		var err error
		if d.sheet, err = table.FromText(rows, nil); err != nil {
			t.Fatal(err)
		}
		d.match()
		for _, p := range d.parts {
			columns = append(columns, p.column)
		}
		if got := fmt.Sprint(columns, " ", d.view(sentence.Words{}).Example, " ", d.key); got != c.want {
			t.Errorf("%v: got %s, want %s", c.fields, got, c.want)
		}
	}
}

func TestTheCheckIsOfferedWithoutWhatDiffersFromRowToRow(t *testing.T) {
	for said, want := range map[string]string{
		"Клиент ООО Заря успешно добавлен. Можно добавить ещё": "успешно добавлен",
		"Контрагент ООО Заря добавлен":                         "добавлен",
		"Client ООО Заря saved":                                "saved",
		"Документ № 17 от 31.12.2026 проведён и отправлен":     "проведён и отправлен",
	} {
		if got := shown(said, "Имя=ООО Заря").checks(); len(got) != 1 || got[0] != want {
			t.Errorf("%s: %q", said, got)
		}
	}
}

func TestAWholeExampleTakesItsDecimalMarkFromOtherEvidence(t *testing.T) {
	for _, c := range []struct {
		pages, price string
		russian      bool
		want         string
	}{{"", "7", true, "1234,5"}, {"", "7", false, ""}, {".", "7", true, "1234.5"}, {"", "7.5", true, "1234.5"}, {",", "7.5", false, "1234,5"}} {
		d := shown("", "Лимит=200000", "ИНН=7700000001", "Цена="+c.price)
		d.parts[0].call.Steps[0].Elements = []broker.Element{{Given: d.parts[0].deed.Target, Mark: c.pages}}
		var err error
		if d.sheet, err = table.FromText([][]string{{"Лимит", "ИНН", "Цена"}, {"200000", "7700000001", c.price}, {"1234567.80", "7700000002", "1"}}, nil); err != nil {
			t.Fatal(err)
		}
		d.match()
		if got := d.spellings("", c.russian); got["Лимит"] != c.want || got["ИНН"] != "" {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestADraftsLineIsEditedByItsPlaceBelowTheOpening(t *testing.T) {
	o := &Office{draft: shown("", "Имя=Анна", "Город=Тула")}
	for _, p := range o.draft.parts {
		p.call.Steps[0].Visit.Address = "https://example.com/new"
	}
	if o.editDraft(request{Line: 0, Remove: true}) == nil {
		t.Error("the opening was removed")
	}
	err := o.editDraft(request{Line: 1, Remove: true})
	if lines := o.draft.lines(o.Words); err != nil || len(lines) != 2 || lines[1].Text != "Fill in «Город»" || lines[1].Step != 2 {
		t.Errorf("%v, %+v", err, lines)
	}
}
