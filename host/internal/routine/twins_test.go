package routine

import (
	"fmt"
	"testing"

	"yandex-browser-mcp/host/internal/routine/recipe"
)

func TestTwinsAreOneJobOnOneSite(t *testing.T) {
	job := func(site, field, column, check string) *recipe.Routine {
		r, err := recipe.Decode("job", fmt.Appendf(nil, `{"format":2,"sites":[%q],"steps":[
			{"tool":"browser_fill","args":{"fields":[{"target":%q,"value":"{{%s}}"}]}},
			{"tool":"browser_click","args":{"target":"#save"}},{"tool":"browser_wait","args":{"text":%q}}]}`, site, field, column, check))
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	first := job("crm.example", "#name", "Имя", "Клиент добавлен")
	for name, c := range map[string]struct {
		other *recipe.Routine
		want  bool
	}{
		"another check":         {job("crm.example", "#name", "имя", "добавлен"), true},
		"the field named anew":  {job("crm.example", "#title", "Имя", "Клиент добавлен"), true},
		"another site":          {job("erp.example", "#name", "Имя", "Клиент добавлен"), false},
		"another column":        {job("crm.example", "#name", "Товар", "Клиент добавлен"), false},
		"the next job for them": {job("crm.example", "#party", "Имя", "Договор создан"), false},
	} {
		if got := areTwins(first, c.other); got != c.want {
			t.Errorf("%s: twins = %v, want %v", name, got, c.want)
		}
	}
}
