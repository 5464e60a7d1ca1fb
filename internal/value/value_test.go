package value

import (
	"encoding/json"
	"os"
	"testing"
)

func TestTheExamplesThatThePageScriptSharesHold(t *testing.T) {
	var examples struct {
		// Other is the key of a second reading.
		Parse []struct{ Text, Kind, Key, Other string }
		Same  []struct {
			A, B string
			Same bool
		}
		Compare []struct {
			A, B  string
			Order *int
		}
		Spell []struct{ Text, Spelling, Gives string }
	}
	data, err := os.ReadFile("testdata/examples.json")
	if err == nil {
		err = json.Unmarshal(data, &examples)
	}
	if err != nil || len(examples.Parse) == 0 {
		t.Fatal(err)
	}
	for _, e := range examples.Parse {
		v, other := Parse(e.Text), ""
		if readings := v.Readings(); len(readings) > 1 {
			other = readings[1].Key()
		}
		if v.String() != e.Text || v.Kind().String() != e.Kind || v.Key() != e.Key || Text(e.Text).Key() != e.Key || other != e.Other {
			t.Errorf("%+v: got the %s %q with the keys %q and %q", e, v.Kind(), v, v.Key(), other)
		}
	}
	for _, e := range examples.Same {
		if Same(Parse(e.A), Parse(e.B)) != e.Same || Same(Text(e.B), Parse(e.A)) != e.Same {
			t.Errorf("%+v does not hold", e)
		}
	}
	for _, e := range examples.Compare {
		order, ok := Compare(Parse(e.A), Parse(e.B))
		if reverse, _ := Compare(Parse(e.B), Parse(e.A)); ok != (e.Order != nil) || ok && order != *e.Order || reverse != -order {
			t.Errorf("%q and %q: %d, %v", e.A, e.B, order, ok)
		}
	}
	for _, e := range examples.Spell {
		if got := Parse(e.Text).Spell(e.Spelling); got != e.Gives {
			t.Errorf("%+v: got %q", e, got)
		}
	}
}

func TestTheSpellingOfAnExampleIsFound(t *testing.T) {
	for _, e := range []struct {
		value, entered, want string
		ok                   bool
	}{
		{"1 500,50", "1500.50", "1234.5", true},
		{"1 500,50", "1500,50", "1234,5", true},
		{"1 500", "1500", "1234", true},
		{"1500", "1500,00", "1234,50", true},
		{"1,500", "1500", "1234", true},
		{"1500", "1500", "", true},
		{"Анна", "Анна", "", true},
		{"2026-02-01", "01.02.2026", "31.12.2026", true},
		{"01.02.2026", "01.02.2026", "31.12.2026", true},
		{"01.02.2026", "02/01/2026", "12/31/2026", true},
		{"01.01.2026", "01/01/2026", "", false},
		{"1500", "1501", "", false},
	} {
		if got, ok := SpellingOf(Parse(e.value), e.entered); got != e.want || ok != e.ok {
			t.Errorf("%+v: got %q, %v", e, got, ok)
		}
	}
}

func TestJSONKeepsTheWritingAndTheMeaning(t *testing.T) {
	for _, v := range []Value{{}, Parse("1,500"), Parse("1,500").Other(), Text("12"), Decimal("-5").Written("5 CR"), OfBool(true)} {
		var back Value
		data, err := json.Marshal(v)
		if err != nil || json.Unmarshal(data, &back) != nil || back != v {
			t.Errorf("%#v came back from %s as %#v", v, data, back)
		}
	}
}
