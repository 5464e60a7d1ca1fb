package broker_test

import (
	"reflect"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

func TestADescriptionIsReadAsItIsSaid(t *testing.T) {
	for target, want := range map[string]broker.Description{
		`button "Удалить"`:                     {Role: "button", Name: "Удалить"},
		` link"Акт"in"Счёт 81" `:               {Role: "link", Name: "Акт", In: []string{"Счёт 81"}},
		`checkbox in "Болт" in "Заказ 7"`:      {Role: "checkbox", In: []string{"Болт", "Заказ 7"}},
		`"Иванов"`:                             {Name: "Иванов"},
		`in "Болт" in "Заказ 7"`:               {In: []string{"Болт", "Заказ 7"}},
		`"ООО \"Луч\" in C:\dir\u0021"`:        {Name: `ООО "Луч" in C:\dir!`},
		`cell "Сумма" in last row`:             {Role: "cell", Name: "Сумма", Row: "last"},
		`button in first row in "Строки"`:      {Role: "button", Row: "first", In: []string{"Строки"}},
		`checkbox in cell "Оплачен" in "СЧ-2"`: {Role: "checkbox", Cell: "Оплачен", In: []string{"СЧ-2"}},
		`td a[title=""] in "in last row"`:      {Selector: `td a[title=""]`, In: []string{"in last row"}},
		`.delete in last row`:                  {Selector: ".delete", Row: "last"},
		`button (trash) in "СЧ-2"`:             {Role: "button", Name: "trash", In: []string{"СЧ-2"}},
	} {
		if got, err := broker.ParseDescription(target); !broker.IsDescription(target) || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", target, got, err)
		}
	}
	for _, target := range []string{`button "Да`, `button "ООО "Луч""`, `button «Да»`, `button "Да" in Счёт`, `button "Да" in " "`, `button ""`, `.delete in ""`, `a in last row in first row`} {
		if _, err := broker.ParseDescription(target); !broker.IsDescription(target) || !broker.HasCode(err, broker.BadArgument) {
			t.Errorf("%s: got %v", target, err)
		}
	}
	for _, target := range []string{`button`, `e12`, `text="Да"`, `text=Log in "now"`, `a[title="in"]`, `form input`, `:is("x")`} {
		if broker.IsDescription(target) {
			t.Errorf("%s was taken for a description", target)
		}
	}
}

func FuzzTextInADescriptionStaysText(f *testing.F) {
	f.Add(`" in "`, `\`)
	f.Add("a\nb", `\u0041\n`)
	f.Add("\xff\\\xff", `x" , #id`)
	f.Fuzz(func(t *testing.T, name, words string) {
		_, _ = broker.ParseDescription(name)
		want := broker.Description{Role: "button", Name: name, In: []string{words}}
		target := "button " + broker.QuoteName(name) + " in " + broker.QuoteName(words)
		got, err := broker.ParseDescription(target)
		if strings.TrimSpace(name) == "" || strings.TrimSpace(words) == "" {
			if err == nil {
				t.Errorf("%q has an empty part, and was accepted", target)
			}
		} else if err != nil || !broker.IsDescription(target) || !reflect.DeepEqual(got, want) || got.String() != target {
			t.Errorf("%q: got %+v, %v", target, got, err)
		}
	})
}
